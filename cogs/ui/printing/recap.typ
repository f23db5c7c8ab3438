// A session's story.
#let data = json(bytes(sys.inputs.data))
#let faint = luma(105)

#set document(title: data.name)
#set page(width: 210mm, height: 279mm, margin: 20mm, numbering: "1")
#set text(font: ("Libertinus Serif", "Noto Sans CJK JP"), size: 10.5pt, number-type: "lining")
#set block(spacing: 2.2mm)
#show heading: set block(above: 6mm, below: 3mm)

#text(24pt, weight: "bold", data.name)

#text(fill: faint, data.dateline)

#data.people

= The story

#for moment in data.moments {
  if moment.weight == "heading" {
    heading(level: 2, moment.lead)
  } else {
    let body = if moment.weight == "note" {
      block(stroke: (left: 1.5pt + faint), inset: (left: 2.5mm, y: 1mm), [#emph(moment.rest) #text(fill: faint)[(#moment.lead)]])
    } else {
      strong(moment.lead)
      if moment.rest != "" [ · #moment.rest]
      if moment.purpose != "" [ · #emph[“#moment.purpose”]]
      for dice in moment.dice { linebreak() + text(9pt, fill: faint, dice) }
    }
    block(breakable: false, grid(columns: (14mm, 1fr), text(9pt, fill: faint, moment.at), body))
  }
}

#for (title, lines) in data.lists {
  heading(title)
  list(..lines)
}
