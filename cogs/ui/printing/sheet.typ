// One page for any game, and another for a bag or a story. The first section is health, which gets room for pencil.
#let data = json(bytes(sys.inputs.data))
#let (health, ..sections) = data.sections
#let faint = luma(175)

// This height fits both A4 and US Letter.
#set document(title: data.name)
#set page(width: 210mm, height: 279mm, margin: 13mm)
#set text(font: ("Libertinus Serif", "Noto Sans CJK JP"), size: 10pt, number-type: "lining")
#set block(spacing: 0pt)

#let shrunk-to-fit(body) = layout(room => {
  let wide = measure(body).width
  if wide > room.width { scale(room.width / wide * 100%, reflow: true, box(width: wide, body)) } else { body }
})

// Each row is a grid of its own, so that one long value squeezes no other label.
#let rows(rows) = for (place, (label, value)) in rows.enumerate() {
  grid(
    columns: (1fr, auto, 8mm),
    inset: (x: 1.6mm, y: 1.35mm),
    stroke: (x, y) => (top: if place > 0 { 0.3pt + faint }, left: if x == 2 { 0.3pt + faint }),
    shrunk-to-fit(label), strong(value), [],
  )
}

#let panel(title, value, body) = block(width: 100%, stroke: 0.7pt, radius: 1.2mm, clip: true, {
  block(width: 100%, fill: luma(232), inset: 1.6mm, text(11pt, weight: "bold")[#smallcaps(title) #h(1fr) #value])
  body
})

// Each section goes to whichever of three columns is shortest so far. A long one is cut into pieces.
#let columns = {
  let (stacks, heights) = (((), (), ()), (0, 0, 0))
  for section in sections {
    for (place, piece) in section.rows.chunks(9).enumerate() {
      let shortest = heights.position(height => height == calc.min(..heights))
      let title = section.title + if place > 0 { ", continued" }
      stacks.at(shortest).push(panel(title, section.value, rows(piece)))
      heights.at(shortest) += piece.len() + 1.7
    }
  }
  stacks.map(panels => stack(spacing: 2.5mm, ..panels))
}

#let body = stack(
  spacing: 3mm,
  grid(
    columns: (1fr, auto),
    align: bottom,
    stack(spacing: 3mm, shrunk-to-fit(text(26pt, weight: "bold", data.name)), text(9pt, fill: luma(70), data.footer)),
    if data.portrait != () { pad(left: 3mm, image(bytes(data.portrait), width: 26mm, height: 26mm, fit: "contain")) },
  ),
  panel(health.title, (health.value, health.note).filter(part => part != "").join(" · "), grid(
    columns: (1fr, 1fr),
    inset: 2mm,
    stroke: (x, y) => (left: if x == 1 { 0.3pt + faint }),
    stack(spacing: 2mm, ..health.rows.map(((label, value)) => [*#label:* #value]), ..data.effects.map(effect => [*Effect:* #effect])),
    block(height: 11mm, text(8pt, fill: luma(110))[Now]),
  )),
  grid(columns: (1fr,) * 3, column-gutter: 2.5mm, ..columns),
  {
    set text(8.5pt)
    let (headings, ..lines) = data.chart
    table(
      columns: (auto,) + (1fr,) * (headings.len() - 1),
      align: (x, y) => horizon + if x == 0 or headings.len() == 2 { left } else { center },
      inset: (x: 0.8mm, y: 1.1mm),
      stroke: 0.3pt + faint,
      fill: (x, y) => if y == 0 { luma(232) },
      ..headings.map(heading => text(7pt, weight: "bold", heading)),
      ..lines.flatten(),
    )
  },
)

#layout(room => {
  let tall = measure(block(width: room.width, body)).height
  let factor = calc.min(1, (room.height - 20mm) / tall)
  scale(factor * 100%, reflow: true, block(width: room.width / factor, breakable: false, body))
})
#v(3mm)
#block(height: 1fr, width: 100%, stroke: 0.7pt, radius: 1.2mm, inset: 1.6mm, clip: true, {
  text(11pt, weight: "bold", smallcaps[Notes])
  for line-number in range(1, 30) { place(top, dy: 4mm + line-number * 7mm, line(length: 100%, stroke: 0.3pt + faint)) }
})


#if data.story != () or data.bag != () {
  pagebreak()
  set block(spacing: 2.5mm)
  let titled(title) = block(above: 6mm, sticky: true, text(12pt, weight: "bold", smallcaps(title)))
  text(18pt, weight: "bold", data.name)
  if data.bag != () {
    titled[Bag]
    grid(columns: (1fr,) * 3, gutter: 2.2mm, ..data.bag)
  }
  for (title, lines) in data.story {
    titled(title)
    lines.join(linebreak())
  }
}
