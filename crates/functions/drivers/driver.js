@source
// section ListNode
function ListNode(val = 0, next = null) {
  this.val = val;
  this.next = next;
}
// section TreeNode
function TreeNode(val = 0, left = null, right = null) {
  this.val = val;
  this.left = left;
  this.right = right;
}
// section linked
function $toLinked(values, depth) {
  if (depth > 0) return values.map((it) => $toLinked(it, depth - 1));
  let head = null;
  for (let at = values.length - 1; at >= 0; at--) {
    const node = new ListNode(values[at]);
    node.next = head;
    head = node;
  }
  return head;
}
// section tree
function $toTree(values, depth) {
  if (depth > 0) return values.map((it) => $toTree(it, depth - 1));
  const nodes = values.map((it) => (it === null ? null : new TreeNode(it)));
  let next = 1;
  for (const node of nodes) {
    if (node === null) continue;
    node.left = nodes[next++] ?? null;
    node.right = nodes[next++] ?? null;
  }
  return nodes[0] ?? null;
}
// section all
function $show(value) {
  if (value === undefined || value === null) return "null";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") return `${value}`;
  let items = [];
  if ("left" in value) {
    const nodes = [value];
    for (const node of nodes) if (node) nodes.push(node.left, node.right);
    while (!nodes[nodes.length - 1]) nodes.pop();
    items = nodes.map((it) => it?.val);
  } else if ("val" in value) {
    for (let node = value; node; node = node.next) items.push(node.val);
  } else if ("length" in value) {
    items = value;
  } else {
    return JSON.stringify(value);
  }
  const shown = [];
  for (let at = 0; at < items.length; at++) shown.push($show(items[at]));
  return `[${shown.join(",")}]`;
}

function $call($name, $values) { @calls }

const $input = JSON.parse(`[${require("fs").readFileSync(0, "utf8").slice(0, -1).replaceAll("\n", ",")}]`);
// section function
process.stdout.write(`\x1e${$show($call("", $input))}\n`);
// section class
let $made;
process.stdout.write(`\x1e[${$input[0].map((name, at) => $show($call(name, $input[1][at]))).join(",")}]\n`);
