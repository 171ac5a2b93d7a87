"""1072, with a fault: the rate goes through floating point."""

games, wins = map(int, input().split())


def rate(more):
    return int((wins + more) / (games + more) * 100)


if rate(0) >= 99:
    print(-1)
else:
    low, high = 0, games
    while high - low > 1:
        middle = (low + high) // 2
        if rate(middle) > rate(0):
            high = middle
        else:
            low = middle
    print(high)
