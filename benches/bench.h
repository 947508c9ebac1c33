// What the benchmarks share: timing, checking, and the table.
#pragma once

#include <dueq.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start)
{
    return std::chrono::duration<double>(Clock::now() - start).count();
}

[[noreturn]] void fail(const std::string &why);

inline void require(bool holds, const char *what)
{
    if (!holds)
        fail(what);
}

inline void ok(int status)
{
    if (status != DUEQ_OK)
        fail(std::string(dueq_status_name(status)) + ": " + dueq_last_error());
}

// One run's result. The last two are for durable work.
struct Sample {
    double value;
    double p99_ms = 0, syncs_per_message = 0;
};

struct Contender {
    std::string name;
    std::function<Sample()> run;
};

struct Row {
    std::string work, unit;
    bool higher_is_better;
    // The least ratio to the best peer that counts as met. Above 1 is always dueq ahead.
    double target;
    // A small difference needs more runs to show.
    size_t runs = 5;
};

// Runs the contenders in turn, several times over, and records each one's median. dueq comes first.
void compare(const Row &row, const std::vector<Contender> &contenders);
// Records a figure that is no ratio.
void note(const std::string &text);

bool is_wanted(const std::string &work);
void in_threads(int count, const std::function<void(int)> &body);
double percentile(std::vector<double> values, double fraction);
std::string number(double value);
std::string setting(const char *variable);
// Runs a peer that is a program of its own, and reads "VALUE [P99_MS MESSAGES]" from it.
Sample run_program(const std::string &command);
// Calls of fsync and fdatasync so far, by this process and the servers together.
uint64_t syncs();

void bench_ring();
void bench_classic();
void bench_delay();
void bench_durable();
void bench_orders();
void bench_backlog();
void bench_delivery();
void bench_loops();
