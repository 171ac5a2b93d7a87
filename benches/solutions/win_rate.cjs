const input = require("fs").readFileSync("/dev/stdin", "utf8");
const [games, wins] = input.trim().split(" ").map(Number);
const rate = Math.floor((100 * wins) / games);
const missing = (rate + 1) * games - 100 * wins;
console.log(rate >= 99 ? -1 : Math.ceil(missing / (99 - rate)));
