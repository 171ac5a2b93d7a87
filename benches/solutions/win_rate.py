import sys

games, wins = map(int, sys.stdin.readline().split())
rate = 100 * wins // games
missing = (rate + 1) * games - 100 * wins
print(-1 if rate >= 99 else (missing + 98 - rate) // (99 - rate))
