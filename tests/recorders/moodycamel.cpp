// usage: moodycamel FOLDER RUNS
//
// Records short runs of moodycamel::ConcurrentQueue, a file each, in three mixes of operations. The queue's
// races are a few instructions wide, so a timer stalls each thread at arbitrary points, as a scheduler might.
#include <concurrentqueue/concurrentqueue.h>

#include <atomic>
#include <barrier>
#include <csignal>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <sys/prctl.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

constexpr int THREADS = 4, OPERATIONS_EACH = 25, LARGEST_BULK = 3;
constexpr long LONGEST_DELAY_NS = 5000, STALL_NS = 20000;

enum Function { ENQUEUE, DEQUEUE, SIZE, ENQUEUE_BULK, DEQUEUE_BULK };
const char *const function_names[] = {"enqueue", "dequeue", "size", "enqueue-bulk", "dequeue-bulk"};

struct Mix {
    const char *name;
    std::vector<Function> functions;
};

// Dequeues outnumber enqueues, since it is a nearly empty queue that has races.
const Mix mixes[] = {{"plain", {ENQUEUE, ENQUEUE, DEQUEUE, DEQUEUE, DEQUEUE}},
                     {"size", {ENQUEUE, ENQUEUE, DEQUEUE, DEQUEUE, DEQUEUE, SIZE, SIZE}},
                     {"bulk", {ENQUEUE, ENQUEUE_BULK, DEQUEUE, DEQUEUE_BULK, DEQUEUE_BULK}}};

struct Operation {
    Function f;
    size_t asked, count; // how many items it is to move; and how many it moved, or the size
    int items[LARGEST_BULK];
    size_t invoked, completed; // positions in the history
};

struct Run {
    moodycamel::ConcurrentQueue<int> queue;
    std::atomic<size_t> events{0};
    std::barrier<> start{THREADS};
    Operation operations[THREADS][OPERATIONS_EACH];
};

size_t perform(moodycamel::ConcurrentQueue<int> &queue, Operation &operation) {
    switch (operation.f) {
    case ENQUEUE:
        return queue.enqueue(operation.items[0]);
    case DEQUEUE:
        return queue.try_dequeue(operation.items[0]);
    case ENQUEUE_BULK:
        return queue.enqueue_bulk(operation.items, operation.asked) ? operation.asked : 0;
    case DEQUEUE_BULK:
        return queue.try_dequeue_bulk(operation.items, operation.asked);
    default:
        return queue.size_approx();
    }
}

volatile thread_local std::sig_atomic_t stall_is_due;

void stall(int) {
    timespec length = {0, STALL_NS};
    nanosleep(&length, nullptr);
    stall_is_due = false;
}

void client(Run &run, int process, unsigned seed) {
    std::minstd_rand random(seed);
    sigevent event = {};
    event.sigev_notify = SIGEV_THREAD_ID;
    event.sigev_signo = SIGALRM;
    event._sigev_un._tid = gettid();
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        std::abort();
    run.start.arrive_and_wait();
    for (Operation &operation : run.operations[process]) {
        if (!stall_is_due) {
            stall_is_due = true;
            itimerspec delay = {{}, {0, 1 + long(random() % LONGEST_DELAY_NS)}};
            timer_settime(timer, 0, &delay, nullptr);
        }
        operation.invoked = run.events++;
        operation.count = perform(run.queue, operation);
        operation.completed = run.events++;
    }
    timer_delete(timer);
    // A thread that exits hands its sub-queue to a later one, which would merge two producers.
    run.start.arrive_and_wait();
}

std::string value(const Operation &operation, bool completed) {
    if (operation.f == ENQUEUE || (operation.f == DEQUEUE && completed && operation.count))
        return std::to_string(operation.items[0]);
    if (operation.f == DEQUEUE || (operation.f == SIZE && !completed))
        return "nil";
    if (operation.f == SIZE || (operation.f == DEQUEUE_BULK && !completed))
        return std::to_string(completed ? operation.count : operation.asked);
    std::string items;
    for (size_t i = 0; i < operation.count; i++)
        items += (i ? " " : "") + std::to_string(operation.items[i]);
    return "[" + items + "]";
}

std::string record(const Mix &mix, std::minstd_rand &random) {
    Run run;
    int fresh_item = 1;
    for (auto &operations : run.operations) {
        for (Operation &operation : operations) {
            operation = {};
            operation.f = mix.functions[random() % mix.functions.size()];
            operation.asked = operation.f < ENQUEUE_BULK ? 1 : 1 + random() % LARGEST_BULK;
            if (operation.f == ENQUEUE || operation.f == ENQUEUE_BULK)
                for (size_t i = 0; i < operation.asked; i++)
                    operation.items[i] = fresh_item++;
        }
    }
    std::vector<std::jthread> clients;
    for (int process = 0; process < THREADS; process++)
        clients.emplace_back(client, std::ref(run), process, random());
    clients.clear();

    std::vector<std::string> lines(run.events);
    for (int process = 0; process < THREADS; process++)
        for (const Operation &operation : run.operations[process])
            for (bool completed : {false, true})
                lines[completed ? operation.completed : operation.invoked] =
                    "{:process " + std::to_string(process) + ", :type :" + (completed ? "ok" : "invoke") +
                    ", :f :" + function_names[operation.f] + ", :value " + value(operation, completed) +
                    "}\n";
    std::string history;
    for (const std::string &line : lines)
        history += line;
    return history;
}

} // namespace

int main(int count, char **words) {
    if (count != 3) {
        std::cerr << "usage: moodycamel FOLDER RUNS\n";
        return 2;
    }
    std::signal(SIGALRM, stall);
    prctl(PR_SET_TIMERSLACK, 1); // or every stall would last 50 microseconds more
    std::minstd_rand random(std::random_device{}());
    for (const Mix &mix : mixes) {
        for (int run = 0; run < std::stoi(words[2]); run++) {
            std::ofstream file;
            file.exceptions(std::ios::failbit | std::ios::badbit);
            file.open(std::string(words[1]) + "/moodycamel-" + mix.name + "-" + std::to_string(run) + ".edn");
            file << record(mix, random) << std::flush;
        }
    }
}
