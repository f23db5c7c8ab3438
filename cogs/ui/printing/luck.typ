// Faces seen, as bars, against faces expected, as a line across each bar.
#let kinds = json(bytes(sys.inputs.data))
#set page(width: 110mm, height: auto, margin: 4mm, fill: white)
#set text(font: "DejaVu Sans Mono", size: 9pt)
#set block(spacing: 2mm)

#let (tall, blue, mark) = (26mm, rgb("#5865f2"), 1.4pt + black)

#box(rect(width: 3mm, height: 2.4mm, fill: blue)) seen #h(4mm) #box(baseline: -1mm, line(length: 5mm, stroke: mark)) expected

#for kind in kinds {
  let highest = calc.max(..kind.bars.map(bar => calc.max(bar.seen, bar.expected)))
  v(1mm)
  text(11pt, weight: "bold", "d" + str(kind.sides))
  grid(
    columns: (1fr,) * kind.bars.len(),
    align: center,
    row-gutter: 1.5mm,
    ..kind.bars.map(bar => block(width: 100%, height: tall, {
      place(bottom + center, rect(width: 72%, height: tall * bar.seen / highest, fill: blue))
      place(bottom, dy: -tall * bar.expected / highest, line(length: 100%, stroke: mark))
    })),
    ..kind.bars.map(bar => strong(str(bar.seen))),
    ..kind.bars.map(bar => text(if kind.sides > 999 { 5pt } else { 7pt }, fill: luma(70), bar.label)),
  )
}
