//! Draws an SVG picture for LaTeX.

use resvg::{tiny_skia, usvg};

/// Of the longer side. It prints sharply across most of a page.
const PIXELS: f32 = 1400.0;

/// It fails with the cause alone, since the caller knows the file.
pub(super) fn to_png(svg: &[u8]) -> Result<Vec<u8>, String> {
    let fonts = usvg::FontdbResolver::system();
    // A picture must not carry other files of this machine into the package.
    let image_href =
        usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
    let tree = usvg::Tree::from_data(
        svg,
        &usvg::Options::default(),
        &usvg::Resolvers { image_href, font: &fonts },
    );
    let tree = tree.map_err(|cause| format!("not a readable SVG picture ({cause})"))?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = PIXELS / width.max(height);
    let [width, height] = [width, height].map(|side| (side * scale).ceil() as u32);
    let mut picture = tiny_skia::Pixmap::new(width, height).ok_or("the picture is empty")?;
    picture.fill(tiny_skia::Color::WHITE);
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut picture.as_mut());
    picture.encode_png().map_err(|cause| cause.to_string())
}
