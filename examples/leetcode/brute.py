class Solution:
    def longestStretch(self, nums: list[int], k: int) -> int:
        n = len(nums)
        return max(j - i for i in range(n) for j in range(i, n + 1) if sum(nums[i:j]) <= k)
