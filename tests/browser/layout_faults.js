async (whole) => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const SLACK = 1.5; // pixels
  const onPaper = matchMedia("print").matches;
  const faults = new Set();
  const report = (kind, text) => faults.add(`${kind}: ${text.trim().slice(0, 60)}`);

  function boxesOf(node) {
    const range = document.createRange();
    range.selectNode(node);
    return [...range.getClientRects()].filter((box) => box.width > 0);
  }

  function isClipped(node, element) {
    const mayScroll = !onPaper && !element.closest(whole);
    const boxes = boxesOf(node);
    for (let outer = element; outer !== document.body; outer = outer.parentElement) {
      const { overflowX } = getComputedStyle(outer);
      if (overflowX === "visible") continue;
      if (mayScroll && ["auto", "scroll"].includes(overflowX)) return false;
      const edge = outer.getBoundingClientRect();
      const beyond = (box) => Math.max(edge.left - box.left, box.right - edge.right, edge.top - box.top, box.bottom - edge.bottom);
      if (boxes.some((box) => beyond(box) > SLACK)) return true;
    }
    return boxes.some((box) => box.left + scrollX < -SLACK || box.right + scrollX > innerWidth + SLACK);
  }

  // A bar that floats over the page covers nothing that can be scrolled out from under it.
  function isCovered(node, element) {
    const isOnTop = (box) => element === document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return boxesOf(node).some((box, line) => {
      if (isOnTop(box)) return false;
      element.scrollIntoView({ block: "center", inline: "center" });
      const moved = boxesOf(node)[line];
      scrollBy(0, moved.y + moved.height / 2 - innerHeight / 2);
      const centred = boxesOf(node)[line];
      return centred.x + centred.width / 2 < innerWidth && !isOnTop(centred);
    });
  }

  // Words for screen readers lie in a box of one pixel, and the parts of a drawing may overlap.
  const isToBeRead = (element) => element.checkVisibility() && element.offsetWidth > 1;
  const read = [];
  for (const element of [...document.body.querySelectorAll("*")].filter(isToBeRead)) {
    const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    for (const node of element.matches("img") ? [element] : texts) {
      read.push([node, element, node.data ?? node.alt]);
    }
  }
  const clipped = read.filter(([node, element]) => isClipped(node, element));
  for (const [, , text] of clipped) report("clipped", text);
  const scrolled = [scrollX, scrollY];
  for (const [node, element, text] of read.filter((each) => !clipped.includes(each))) {
    if (isCovered(node, element)) report("covered", text);
  }
  for (const element of document.body.querySelectorAll("*")) if (element.scrollLeft) element.scrollLeft = 0;
  scrollTo(...scrolled);
  if (document.documentElement.scrollWidth > innerWidth) report("too wide", "the page");

  const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
  const printed = plain(read.map(([, , text]) => text).join(" "));
  for (const element of document.body.querySelectorAll("[title], svg title")) {
    const tip = element.getAttribute("title") ?? element.textContent;
    const isShown = (element.matches("title") ? element.parentElement : element).checkVisibility();
    if (isShown && !printed.includes(plain(tip))) report("hover alone", tip);
  }
  const allRules = (holder) => [...(holder.cssRules ?? [])].flatMap((rule) => [rule, ...allRules(rule)]);
  for (const { selectorText = "", style } of [...document.styleSheets].flatMap(allRules)) {
    const reveals = selectorText.includes(":hover") && (style.display || style.visibility || style.content);
    if (reveals && !selectorText.includes(":focus")) report("hover alone", selectorText);
  }
  return [...faults];
}
