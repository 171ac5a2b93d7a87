from __future__ import annotations
@supplied
import json as _json, sys as _sys
# section leetcode
_sys.setrecursionlimit(550_000)
# section ListNode
class ListNode:
    def __init__(self, val=0, next=None):
        self.val, self.next = val, next
# section TreeNode
class TreeNode:
    def __init__(self, val=0, left=None, right=None):
        self.val, self.left, self.right = val, left, right
# section linked
def _to_linked(values, depth):
    if depth:
        return [_to_linked(it, depth - 1) for it in values]
    head = None
    for value in values[::-1]:
        head, rest = ListNode(value), head
        head.next = rest
    return head
# section tree
def _to_tree(values, depth):
    if depth:
        return [_to_tree(it, depth - 1) for it in values]
    nodes = [None if it is None else TreeNode(it) for it in values]
    children = nodes[:0:-1]
    for node in nodes:
        if node is not None:
            node.left = children.pop() if children else None
            node.right = children.pop() if children else None
    return nodes[0] if nodes else None
# section all
@source
def _to_plain(value):
    if hasattr(value, "left"):
        nodes = [value]
        for node in nodes:
            if node is not None:
                nodes += node.left, node.right
        while nodes[-1] is None:
            nodes.pop()
        return [None if it is None else it.val for it in nodes]
    if hasattr(value, "val"):
        values = []
        while value is not None:
            values.append(value.val)
            value = value.next
        return values
    if hasattr(value, "tolist"):
        return value.tolist()
    return [*value] if hasattr(value, "__iter__") else f"{value!r}"


def _show(result):
    if result.__class__ is (0).__class__:
        return f"{result}"
    return _json.dumps(result, separators=(",", ":"), ensure_ascii=False, default=_to_plain)


def _drive(read=_sys.__stdin__.readline, parse=_json.loads):
# section function
    def take():
        return parse(read())

    @calls
    _sys.__stdout__.write(f"\x1e{_show(result)}\n")
# section class
    names, results = parse(read())[::-1], []
    for values in parse(read()):
        name, take = names.pop(), values.__iter__().__next__
        @calls
        results.append("null" if result is None else _show(result))
    _sys.__stdout__.write(f"\x1e[{','.join(results)}]\n")
# section all


_drive()
