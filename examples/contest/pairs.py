"""Wrong on purpose: docs/guides/contest.md finds the fault."""

from collections import Counter

n, k = map(int, input().split())
count = Counter(map(int, input().split()))
ordered = sum(count[x] * count[k - x] for x in count)
print(ordered // 2)
