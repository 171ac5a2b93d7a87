/* 2011, with a fault: a count of 0 modulo 1,000,000 is taken to mean "no reading". */
#include <stdio.h>

int main(void) {
    static char digits[5001];
    if (scanf("%5000s", digits) != 1) return 1;
    int before = 0, ways = 1;
    for (int i = 0; digits[i] && ways != 0; i++) {
        int pair = i ? (digits[i - 1] - '0') * 10 + digits[i] - '0' : 0;
        int next = (digits[i] != '0' ? ways : 0) + (pair >= 10 && pair <= 26 ? before : 0);
        before = ways;
        ways = next % 1000000;
    }
    printf("%d\n", ways);
    return 0;
}
