n, amount = map(int, input().split())
used = 0
for coin in sorted([1, *map(int, input().split())], reverse=True):
    used += amount // coin
    amount %= coin
print(used)
