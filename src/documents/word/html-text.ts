// Report generators put HTML into a Word file, and leave it to Word to convert.
import { parseHTML } from "linkedom";
import { asShown, raised, TICKED, UNTICKED } from "../symbols.ts";
import { tableText } from "../table-text.ts";

const UNSHOWN = /^(?:head|title|script|style|del|s|strike)$/;
const BLOCK = /^(?:p|div|h\d|li|dt|dd|pre|blockquote|section|hr)$/;

function readNode(node: Node): string {
  if (node.nodeType === node.TEXT_NODE) return asShown((node.textContent ?? "").replace(/[ \t\r\n]+/g, " "));
  if (node.nodeType !== node.ELEMENT_NODE) return "";
  const element = node as Element;
  const name = element.localName.toLowerCase();
  if (UNSHOWN.test(name) || /display: ?none|line-through/i.test(element.getAttribute("style") ?? "")) return "";
  if (name === "br") return "\n";
  if (name === "input") return element.hasAttribute("checked") ? TICKED : (element.getAttribute("value") ?? UNTICKED);
  if (name === "table") {
    const rows = [...element.querySelectorAll("tr")].filter((row) => row.closest("table") === element);
    return `\n\n${tableText(rows.map((row) => Array.from(row.children, (cell) => readNode(cell).trim())))}\n\n`;
  }
  const inner = Array.from(element.childNodes, readNode).join("");
  return name === "sup" ? raised(inner) : BLOCK.test(name) ? `\n\n${inner.trim()}\n\n` : inner;
}

export const htmlText = (html: string): string =>
  Array.from(parseHTML(html).document.childNodes, readNode)
    .join("")
    .replace(/ *\n\s*\n */g, "\n\n")
    .trim();
