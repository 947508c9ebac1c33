// Usage: bench [WORDS]    runs the rows whose names have these words, or all. run.sh starts it.
#include "bench.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <thread>

namespace {

struct Result {
    Row row;
    double ratio;
};

std::string filter;
std::vector<Result> results;
std::vector<std::string> notes;

std::string describe(const Sample &sample)
{
    std::string text = number(sample.value);
    if (sample.p99_ms > 0)
        text += " (" + number(sample.p99_ms) + " ms, " + number(sample.syncs_per_message) + ")";
    return text;
}

// A bar for each row on a log scale, from 1 to its ratio, and a tick at its target.
void draw_chart(std::ostream &svg)
{
    auto x = [](double ratio) { return std::lround(470 + 75 * std::log2(std::clamp(ratio, 0.4, 24.0))); };
    size_t height = 22 * results.size() + 60, y = 34;
    svg << "<svg xmlns='http://www.w3.org/2000/svg' width='880' height='" << height
        << "' font-family='sans-serif' font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n"
        << "<text x='10' y='18' font-weight='bold'>dueq against the best peer. Right of 1 is ahead; "
           "a tick marks the target, and orange misses it.</text>\n";
    for (double line : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0})
        svg << "<path d='M" << x(line) << " 28V" << height - 24 << "' stroke='#ccc'/><text x='" << x(line)
            << "' y='" << height - 8 << "' text-anchor='middle'>" << line << "×</text>\n";
    for (const auto &[row, ratio] : results) {
        svg << "<text x='10' y='" << y + 11 << "'>" << row.work << "</text><path d='M" << x(1) << ' ' << y + 7
            << 'H' << x(ratio) << "' stroke-width='14' stroke='" << (ratio >= row.target ? "#2b6cb0" : "#dd6b20")
            << "'/><path d='M" << x(row.target) << ' ' << y - 2 << "v18' stroke-width='2' stroke='black'/><text x='"
            << x(std::max({ratio, row.target, 1.0})) + 6 << "' y='" << y + 11 << "'>" << number(ratio) << "×</text>\n";
        y += 22;
    }
    svg << "</svg>\n";
}

} // namespace

void fail(const std::string &why)
{
    fprintf(stderr, "bench: %s\n", why.c_str());
    _Exit(1);
}

void compare(const Row &row, const std::vector<Contender> &contenders)
{
    if (!is_wanted(row.work))
        return;
    std::vector<std::pair<std::string, std::vector<Sample>>> runs(contenders.size());
    for (size_t run = 0; run < row.runs; run++)
        for (size_t i = 0; i < contenders.size(); i++) {
            runs[i].first = contenders[i].name;
            runs[i].second.push_back(contenders[i].run());
        }
    auto better = [&](const Sample &a, const Sample &b) { return row.higher_is_better ? a.value > b.value : a.value < b.value; };
    for (auto &[name, samples] : runs)
        std::sort(samples.begin(), samples.end(), better);
    std::sort(runs.begin() + 1, runs.end(), [&](auto &a, auto &b) { return better(a.second[row.runs / 2], b.second[row.runs / 2]); });

    Sample ours = runs[0].second[row.runs / 2], best = runs[1].second[row.runs / 2];
    double ratio = row.higher_is_better ? ours.value / best.value : best.value / ours.value;
    std::string peers;
    for (size_t i = 1; i < runs.size(); i++)
        peers += (i > 1 ? ", " : "") + runs[i].first + " " + describe(runs[i].second[row.runs / 2]);
    printf("| %s | %s | %s | %s | %s× | %.2g×%s |\n", row.work.c_str(), row.unit.c_str(), describe(ours).c_str(),
           peers.c_str(), number(ratio).c_str(), row.target, ratio >= row.target ? "" : " **missed**");
    fflush(stdout);
    results.push_back({row, ratio});
}

void note(const std::string &text)
{
    notes.push_back(text);
}

bool is_wanted(const std::string &work)
{
    return work.find(filter) != std::string::npos;
}

void in_threads(int count, const std::function<void(int)> &body)
{
    std::vector<std::thread> threads;
    for (int i = 0; i < count; i++)
        threads.emplace_back(body, i);
    for (auto &thread : threads)
        thread.join();
}

double percentile(std::vector<double> values, double fraction)
{
    std::sort(values.begin(), values.end());
    return values.at(size_t(fraction * double(values.size() - 1)));
}

std::string number(double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.*f", value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.1 ? 2 : 3, value);
    return text;
}

std::string setting(const char *variable)
{
    require(getenv(variable), "start the benchmark with `make bench`");
    return getenv(variable);
}

Sample run_program(const std::string &command)
{
    Sample sample{};
    double messages = 1;
    uint64_t before = syncs();
    FILE *output = popen(command.c_str(), "r");
    int fields = fscanf(output, "%lf %lf %lf", &sample.value, &sample.p99_ms, &messages);
    require(pclose(output) == 0 && fields >= 1, command.c_str());
    sample.syncs_per_message = double(syncs() - before) / messages;
    return sample;
}

uint64_t syncs()
{
    uint64_t count = 0;
    std::ifstream(setting("BENCH_SYNCS"), std::ios::binary).read(reinterpret_cast<char *>(&count), sizeof count);
    return count;
}

int main(int argc, char **argv)
{
    filter = argc > 1 ? argv[1] : "";
    puts("| Work | Unit | dueq | Peers, best first | Ratio | Target |\n| --- | --- | --- | --- | --- | --- |");
    bench_ring();
    bench_classic();
    bench_delay();
    bench_durable();
    bench_orders();
    bench_backlog();
    bench_delivery();
    bench_loops();
    puts("");
    for (const auto &text : notes)
        printf("- %s\n", text.c_str());
    std::ofstream chart("performance.svg");
    draw_chart(chart);
}
