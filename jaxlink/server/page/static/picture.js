// A page's picture, and the marks that are drawn over it in the page's own coordinates.

import { svg } from "./elements.js";

const place = ([left, top, right, bottom]) => ({ x: left, y: top, width: right - left, height: bottom - top });
const line = ([x1, y1, x2, y2], kind) => svg("line", { x1, y1, x2, y2, class: kind });

export const box = (corners, kind) => corners && svg("rect", { ...place(corners), class: kind });

export function mark(item, doubtful) {
  const parts =
    item.kind === "table"
      ? [box(item.box, "area"), ...item.lines.map((ends) => line(ends, "grid"))]
      : [box(item.key_box, "key"), box(item.value_box, "value"), item.arrow?.length && line(item.arrow.flat(), "arrow")];
  return svg("g", { class: doubtful ? "mark doubtful" : "mark" }, parts);
}

// `scrollIntoView` would also move a narrow window away from the row.
export function reveal(drawn, frame) {
  const [own, shown] = [drawn.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (own.top >= shown.top && own.bottom <= shown.bottom) return;
  frame.scrollTop += own.top - shown.top - Math.max(shown.height - own.height, 0) / 2;
}

export function picture(page, marks) {
  const frame = place(page.frame);
  const size = Math.max(frame.width, frame.height) / 110;
  const head = { viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: size, markerHeight: size, orient: "auto" };
  // A head that is longer than its arrow would hide a letter.
  for (const arrow of marks.flatMap((drawn) => [...drawn.querySelectorAll(".arrow")])) {
    const [x1, y1, x2, y2] = ["x1", "y1", "x2", "y2"].map((name) => arrow.getAttribute(name));
    if (Math.hypot(x2 - x1, y2 - y1) >= size) arrow.setAttribute("marker-end", "url(#head)");
  }
  return svg(
    "svg",
    { viewBox: Object.values(frame).join(" "), role: "img", "aria-label": "The page, with what was found drawn on it" },
    svg("marker", { id: "head", markerUnits: "userSpaceOnUse", ...head }, svg("path", { d: "M0 1L10 5L0 9z" })),
    svg("image", { ...frame, href: page.picture, preserveAspectRatio: "none" }),
    marks,
  );
}
