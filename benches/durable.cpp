// Send, receive and acknowledge 100 bytes, with every step synced that the peer will sync.
#include "servers.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <unistd.h>

namespace {

std::string body_of(uint64_t serial)
{
    std::string body = std::to_string(serial);
    return body.append(BODY_SIZE - body.size(), ' ');
}

uint64_t serial_of(dueq_message *message)
{
    uint64_t serial = strtoull(static_cast<const char *>(message->body), nullptr, 10);
    dueq_message_free(message);
    return serial;
}

Sample with_dueq(const std::string &url, int threads)
{
    DueqQueue dueq(url);
    return cycles(threads, 1, [&](int, uint64_t serial) {
        dueq_message *message;
        ok(dueq_send(dueq.queue, body_of(serial).data(), BODY_SIZE, nullptr, 0));
        ok(dueq_receive(dueq.queue, DUEQ_FOREVER, &message));
        ok(dueq_ack(message));
        return serial_of(message);
    });
}

Sample with_dueq_batches(const std::string &url)
{
    constexpr size_t BATCH = 100;
    DueqQueue dueq(url);
    return cycles(1, BATCH, [&](int, uint64_t first) {
        std::string bodies[BATCH];
        dueq_outgoing outgoing[BATCH];
        dueq_message *messages[BATCH];
        size_t received, sum = 0;
        for (size_t i = 0; i < BATCH; i++)
            outgoing[i] = {(bodies[i] = body_of(first + i)).data(), BODY_SIZE, nullptr, 0, 0};
        ok(dueq_send_many(dueq.queue, outgoing, BATCH, nullptr));
        ok(dueq_receive_many(dueq.queue, 0, messages, BATCH, &received));
        ok(dueq_ack_many(messages, received, nullptr));
        for (size_t i = 0; i < received; i++)
            sum += serial_of(messages[i]);
        return sum;
    });
}

struct Beanstalk {
    int fd = socket(AF_INET, SOCK_STREAM, 0), on = 1;

    Beanstalk()
    {
        sockaddr_in address{AF_INET, htons(uint16_t(std::stoi(setting("BENCH_BEANSTALKD_PORT")))), {htonl(INADDR_LOOPBACK)}, {}};
        require(connect(fd, reinterpret_cast<sockaddr *>(&address), sizeof address) == 0, "cannot reach beanstalkd");
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    }

    ~Beanstalk() { close(fd); }

    // Its answers here are small enough to arrive whole.
    std::string ask(const std::string &command, const std::string &expected)
    {
        char answer[256] = "";
        require(write(fd, command.data(), command.size()) > 0 && read(fd, answer, sizeof answer - 1) > 0, "beanstalkd hung up");
        require(expected.compare(0, expected.size(), answer, expected.size()) == 0, answer);
        return answer + expected.size();
    }
};

Sample with_beanstalkd(int threads)
{
    std::vector<Beanstalk> connections(threads);
    return cycles(threads, 1, [&](int thread, uint64_t serial) {
        Beanstalk &server = connections[thread];
        server.ask("put 0 0 30 100\r\n" + body_of(serial) + "\r\n", "INSERTED");
        std::string job = server.ask("reserve\r\n", "RESERVED ");
        server.ask("delete " + job.substr(0, job.find(' ')) + "\r\n", "DELETED");
        return std::stoull(job.substr(job.find('\n')));
    });
}

Sample with_plain_table(int threads)
{
    std::vector<MariaDb> connections(threads);
    connections[0].run("CREATE TABLE IF NOT EXISTS plain (id BIGINT AUTO_INCREMENT PRIMARY KEY,"
                       " visible DATETIME(3) NOT NULL, body BLOB NOT NULL, KEY (visible))");
    return cycles(threads, 1, [&](int thread, uint64_t serial) {
        MariaDb &db = connections[thread];
        std::vector<std::string> row;
        db.run("INSERT INTO plain (visible, body) VALUES (NOW(3), '" + body_of(serial) + "')");
        while (row.empty()) {
            db.run("BEGIN");
            row = db.run("SELECT id, body FROM plain WHERE visible <= NOW(3) ORDER BY visible, id LIMIT 1 FOR UPDATE SKIP LOCKED");
            if (!row.empty())
                db.run("UPDATE plain SET visible = NOW(3) + INTERVAL 30 SECOND WHERE id = " + row[0]);
            db.run("COMMIT");
        }
        db.run("DELETE FROM plain WHERE id = " + row[0]);
        return std::stoull(row[1]);
    });
}

} // namespace

void bench_durable()
{
    const std::string sqlite = "sqlite:cycle.db";
    compare({"SQLite, 1 thread", "/s", true, 1},
            {{"dueq", [&] { return with_dueq(sqlite, 1); }}, {"beanstalkd", [] { return with_beanstalkd(1); }}});
    compare({"SQLite, 16 threads", "/s", true, 3},
            {{"dueq", [&] { return with_dueq(sqlite, 16); }}, {"beanstalkd", [] { return with_beanstalkd(16); }}});
    compare({"SQLite, batches of 100", "/s", true, 10},
            {{"dueq", [&] { return with_dueq_batches(sqlite); }},
             {"beanstalkd on 16 threads", [] { return with_beanstalkd(16); }},
             {"on 1", [] { return with_beanstalkd(1); }}});
    compare({"Redis, 16 at a time", "/s", true, 3},
            {{"dueq", [] { return with_dueq(setting("BENCH_REDIS"), 16); }},
             {"BullMQ", [] { return run_program(setting("BENCH_BULLMQ")); }}});
    compare({"MariaDB, 16 threads", "/s", true, 2},
            {{"dueq", [] { return with_dueq(setting("BENCH_ODBC"), 16); }},
             {"plain table", [] { return with_plain_table(16); }}});
}
