for (const head of document.querySelectorAll(".sorts th")) {
  head.onclick = () => {
    const sign = head.ariaSort === "ascending" ? -1 : 1;
    for (const other of head.parentNode.children) other.ariaSort = null;
    head.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = head.closest("table").tBodies[0];
    const cell = (row) => row.cells[head.cellIndex];
    const order = (one, other) =>
      one.dataset.value - other.dataset.value ||
      one.textContent.localeCompare(other.textContent, "en", { numeric: true });
    body.append(...[...body.rows].sort((one, other) => sign * order(cell(one), cell(other))));
  };
}
