//! SVG. An animation uses SMIL, which needs no script and so plays inside an `img` element too.

use gridjudge_base::text::visible;
use quick_xml::escape::escape;

use super::film::{Film, Pose};
use super::layout::{Layout, backdrop};
use super::shape::{Colour, DASHES, Figure, SQUARE, Segment, Shape};
use crate::grid::Point;

impl Film {
    /// A still if the film has one frame, and otherwise an endless animation.
    pub fn svg(&self) -> String {
        let layout = Layout::captioned(self);
        let timeline = Timeline::new(self);
        let mut body = format!("<title>{}</title>\n", escape(visible(self.title.as_bytes())));
        body += &markup(&backdrop(&self.stage));
        // A viewer that does not animate shows the first marked frame, or else the start.
        let poster = self.frames.iter().position(|frame| !frame.marks.is_empty()).unwrap_or(0);
        let (_, poses) = self.posed().nth(poster).expect("the poster is a frame");
        for (index, pose) in poses.into_iter().enumerate() {
            body += &timeline.piece(index, pose);
        }
        body += &markup(&self.stage.above);
        for (index, frame) in self.frames.iter().enumerate() {
            let Span { arrives, leaves } = timeline.spans[index];
            let next = timeline.spans.get(index + 1).map_or(leaves, |next| next.arrives);
            let shown = |shapes: &[Shape], until: u32| {
                let changes = [(0, false), (arrives, true), (until, false)];
                timeline.toggled(&markup(shapes), index == poster, &changes)
            };
            body += &shown(&[layout.caption(frame)], next);
            if !frame.note.is_empty() {
                body += &shown(&[self.marks(frame), vec![layout.note(frame)]].concat(), leaves);
            }
        }
        document(&layout, &body)
    }
}

/// When the pieces have arrived in a frame and when they set off again, in milliseconds.
#[derive(Clone, Copy)]
struct Span {
    arrives: u32,
    leaves: u32,
}

struct Timeline<'a> {
    film: &'a Film,
    spans: Vec<Span>,
}

impl<'a> Timeline<'a> {
    fn new(film: &'a Film) -> Self {
        let spans = film.frames.iter().scan(0, |now, frame| {
            let arrives = *now + frame.travel_ms();
            *now += frame.milliseconds();
            Some(Span { arrives, leaves: *now })
        });
        Self { film, spans: spans.collect() }
    }

    fn total(&self) -> u32 {
        self.spans[self.spans.len() - 1].leaves
    }

    fn piece(&self, index: usize, poster: Pose) -> String {
        let mut places: Vec<(u32, String)> = Vec::new();
        let mut on_goal = Vec::new();
        for (frame, span) in self.film.frames.iter().zip(&self.spans) {
            let Some(shift) = frame.shifts.iter().find(|shift| shift.piece == index) else {
                continue;
            };
            let (travel, legs) = (frame.travel_ms(), shift.route.len() as u32);
            let sets_off = span.arrives - travel;
            places.extend(places.last().cloned().map(|(_, place)| (sets_off, place)));
            let times = (1..).map(|leg| sets_off + travel * leg / legs);
            places.extend(times.zip(shift.route.iter().copied().map(offset)));
            on_goal.push((span.arrives, shift.on_goal));
        }
        places.push((self.total(), places[places.len() - 1].1.clone()));
        let mut group = format!(r#"<g transform="translate({})">"#, offset(poster.place));
        if places.len() > 2 {
            group += &self.animation(
                r#"animateTransform attributeName="transform" type="translate""#,
                &places,
            );
        }
        let looks = &self.film.stage.pieces[index].looks;
        group += &markup(&looks[0]);
        // The second look covers the first.
        if let Some(look) = looks.get(1).filter(|_| on_goal.iter().any(|&(_, is_on)| is_on)) {
            group += &self.toggled(&markup(look), poster.on_goal, &on_goal);
        }
        group + "</g>\n"
    }

    /// A group that appears and disappears at these times.
    fn toggled(&self, content: &str, in_poster: bool, changes: &[(u32, bool)]) -> String {
        let word = |is_shown| if is_shown { "inline" } else { "none" };
        let mut keys: Vec<_> =
            changes.iter().map(|&(at, shown)| (at, word(shown).into())).collect();
        keys.dedup_by(|later, earlier| later.1 == earlier.1);
        let animation = match self.spans.len() {
            1 => String::new(),
            _ => self.animation(r#"animate attributeName="display" calcMode="discrete""#, &keys),
        };
        format!("<g display=\"{}\">{animation}{content}</g>\n", word(in_poster))
    }

    fn animation(&self, opening: &str, keys: &[(u32, String)]) -> String {
        let total = self.total();
        let part = |at: u32| ((f64::from(at) / f64::from(total) * 1e6).round() / 1e6).to_string();
        let (times, values): (Vec<_>, Vec<_>) =
            keys.iter().map(|(at, value)| (part(*at), value.as_str())).unzip();
        format!(
            r#"<{opening} dur="{total}ms" repeatCount="indefinite" keyTimes="{}" values="{}"/>"#,
            times.join(";"),
            values.join(";")
        )
    }
}

fn offset(place: Point) -> String {
    format!("{} {}", place.x * SQUARE, place.y * SQUARE)
}

pub(super) fn document(layout: &Layout, body: &str) -> String {
    let (Point { x, y }, size, [width, height]) = (layout.corner, layout.size, layout.pixels());
    let extent = format!(r#"x="{x}" y="{y}" width="{}" height="{}""#, size.x, size.y);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"{x} {y} {} {}\" fill=\"none\" stroke-linecap=\"round\" \
         stroke-linejoin=\"round\" font-family=\"monospace\" text-anchor=\"middle\">\n\
         <rect {extent} rx=\"10\" fill=\"{}\"/>\n{body}</svg>\n",
        size.x,
        size.y,
        hex(Colour::White),
    )
}

pub(super) fn markup(shapes: &[Shape]) -> String {
    let element = |shape: &Shape| match shape {
        Shape::Fill(figure, colour) => {
            format!(r#"<{} fill="{}"/>"#, geometry(figure), hex(*colour))
        }
        Shape::Stroke { figure, colour, width, dashed } => {
            let dashes = format!(r#" stroke-dasharray="{} {}""#, DASHES[0], DASHES[1]);
            let (figure, colour) = (geometry(figure), hex(*colour));
            let dashes = if *dashed { &dashes } else { "" };
            format!(r#"<{figure} stroke="{colour}" stroke-width="{width}"{dashes}/>"#)
        }
        Shape::Text { at, size, colour, text } => {
            let (x, baseline, colour) = (at.x, at.y + size * 35 / 100, hex(*colour));
            let text = escape(text);
            format!(
                r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{colour}">{text}</text>"#
            )
        }
    };
    shapes.iter().map(element).collect()
}

fn geometry(figure: &Figure) -> String {
    let command = |segment: &Segment| match *segment {
        Segment::Move(Point { x, y }) => format!("M{x} {y}"),
        Segment::Line(Point { x, y }) => format!("L{x} {y}"),
        Segment::Curve(via, Point { x, y }) => format!("Q{} {} {x} {y}", via.x, via.y),
        Segment::Close => "Z".to_owned(),
    };
    match figure {
        Figure::Circle(Point { x, y }, radius) => {
            format!(r#"circle cx="{x}" cy="{y}" r="{radius}""#)
        }
        Figure::Path(segments) => {
            format!(r#"path d="{}""#, segments.iter().map(command).collect::<String>())
        }
    }
}

fn hex(colour: Colour) -> String {
    format!("#{:06x}", colour.rgb())
}
