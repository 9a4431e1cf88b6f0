#include "solve/search_turn.h"

enum { WORK_BETWEEN_CHECKS = 1 << 16 };

void turn_check_limits(SearchTurn *turn) {
    turn->next_check = MIN(turn->work + WORK_BETWEEN_CHECKS, turn->allowance);
    TimeBudget now = turn->budget;
    now.spent += clock_seconds() - turn->began;
    turn->is_over |= turn->work >= turn->allowance || !budget_is_open(&now) || *turn->memory->stop;
}
