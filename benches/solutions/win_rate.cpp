#include <iostream>

int main() {
    long long games, wins;
    std::cin >> games >> wins;
    const long long rate = 100 * wins / games;
    if (rate >= 99) {
        std::cout << -1 << '\n';
        return 0;
    }
    const long long missing = (rate + 1) * games - 100 * wins;
    std::cout << (missing + 98 - rate) / (99 - rate) << '\n';
}
