"""Wrong on purpose: docs/guides/leetcode.md finds the fault."""


class Solution:
    def longestStretch(self, nums: list[int], k: int) -> int:
        best = start = total = 0
        for end, value in enumerate(nums):
            total += value
            while total > k and start <= end:
                total -= nums[start]
                start += 1
            best = max(best, end - start + 1)
        return best
