// The usual ways of a C++ program. The argument chooses one.
#include <algorithm>
#include <chrono>
#include <ext/pb_ds/assoc_container.hpp>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <iterator>
#include <numeric>
#include <random>
#include <sstream>
#include <thread>
#include <unistd.h>

using namespace std;

static void sum(istream &&in) {
    cout << accumulate(istream_iterator<long>(in), {}, 0L) << endl;
}

static void many_lines(ostream &&out) {
    for (int i = 0; i < 200000; i++) out << i << '\n';
}

static long descend(long depth) {
    volatile long kept = depth;
    return depth == 0 ? 0 : descend(depth - 1) + kept;
}

struct Farewell {
    ~Farewell() { cout << "farewell\n"; }
};

int main(int, char **argv) {
    const string mode = argv[1];
    if (mode == "cin") {
        sum(move(cin));
    } else if (mode == "unsynced") {
        ios::sync_with_stdio(false);
        cin.tie(nullptr);
        for (string line; getline(cin, line);) cout << line << '\n';
    } else if (mode == "rdbuf") {
        cout << cin.rdbuf();
    } else if (mode == "dev-stdin") {
        sum(ifstream("/dev/stdin"));
    } else if (mode == "seek-input") {
        cout << cin.seekg(0, ios::end).tellg() << '\n';
    } else if (mode == "dev-stdout") {
        many_lines(ofstream("/dev/stdout"));
    } else if (mode == "endl") {
        for (int i = 0; i < 20000; i++) cout << i << endl;
    } else if (mode == "clog") {
        many_lines(move(clog));
        cout << "quiet\n";
    } else if (mode == "exit") {
        static Farewell farewell;
        many_lines(move(cout));
        exit(0);
    } else if (mode == "exception") {
        try {
            cout << stoi(mode);
        } catch (const invalid_argument &) {
            cout << "caught\n";
        }
    } else if (mode == "recursion") {
        cout << descend(150000) << '\n';
    } else if (mode == "thread-recursion") {
        thread([] { cout << descend(150000) << '\n'; }).join();
    } else if (mode == "async") {
        vector<future<long>> parts;
        for (int i = 0; i < 32; i++) parts.push_back(async(launch::async, descend, i));
        for (auto &part : parts) cout << part.get() << '\n';
        cout << (thread::hardware_concurrency() > 0) << '\n';
    } else if (mode == "detached") {
        thread([] { this_thread::sleep_for(1h); }).detach();
        cout << "left\n";
    } else if (mode == "filesystem") {
        const auto folder = filesystem::temp_directory_path() / ("ordinary-" + to_string(getpid()));
        filesystem::create_directories(folder / "inner");
        many_lines(ofstream(folder / "a"));
        filesystem::copy_file(folder / "a", folder / "inner/b");
        sum(ifstream(filesystem::canonical(folder / "inner/b")));
        cout << filesystem::remove_all(folder) << '\n';
    } else if (mode == "library") {
        mt19937 generator(random_device{}() ^ chrono::steady_clock::now().time_since_epoch().count());
        __gnu_pbds::gp_hash_table<int, int> table;
        table[generator() % 1] = 1;
        cout.imbue(locale(""));
        cout << table[0] << '\n';
    } else {
        return 2;
    }
}
