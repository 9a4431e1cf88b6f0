#ifndef MONITORS_REGISTER_H
#define MONITORS_REGISTER_H

#include "monitors/monitor.h"

MonitorVerdict monitor_register(Arena *arena, Accesses accesses, Order *witness);

#endif
