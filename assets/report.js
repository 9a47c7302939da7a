for (const input of document.querySelectorAll(".search input")) {
  const rows = [...input.closest(".block").querySelectorAll(".items tbody tr, .card")];
  const texts = rows.map((row) => [...row.children].map((cell) => cell.textContent.toLowerCase()).join("\n"));
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const [i, row] of rows.entries()) row.hidden = !words.every((word) => texts[i].includes(word));
    input.nextElementSibling.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });
}

// Paper has nothing to click on.
addEventListener("beforeprint", () => {
  for (const block of document.querySelectorAll(".section, details.block, .paged details")) block.open = true;
});
