n, amount = map(int, input().split())
coins = [1, *map(int, input().split())]
fewest = [0]
for total in range(1, amount + 1):
    fewest.append(1 + min(fewest[total - coin] for coin in coins if coin <= total))
print(fewest[amount])
