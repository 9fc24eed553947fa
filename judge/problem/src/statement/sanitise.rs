//! Leaves only harmless HTML, whose addresses are those of served files or plain links.

use std::collections::{BTreeSet, HashMap};
use std::sync::mpsc;

use ammonia::{Builder, Url};
use percent_encoding::percent_decode_str;

use super::public_files::PublicFiles;

/// Keeps a statement's anchors apart from the page's.
const ID_PREFIX: &str = "statement-";
/// Written by hand. Parsing takes time that is quadratic in their depth.
const MAX_TAGS: usize = 10_000;

const MATH_TAGS: &str = "math mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom \
    msub msup msubsup munder mover munderover mmultiscripts mprescripts mtable mtr mtd";
const MATH_ATTRIBUTES: &str = "display displaystyle scriptlevel mathvariant stretchy symmetric \
    largeop movablelimits minsize maxsize linethickness accent accentunder width height depth \
    lspace rspace form";
/// Those of `statement.css`. Any other could borrow the look or the behaviour of the page's own.
const CLASSES: &str = "illustration centred prose label labelled formula footnote-reference \
    footnote-definition footnote-definition-label cell-left cell-right mop-negated";

pub(super) fn require_few_tags(count: usize) -> Result<(), String> {
    match count > MAX_TAGS {
        true => Err(format!("more than the limit of {MAX_TAGS} HTML tags")),
        false => Ok(()),
    }
}

pub(super) fn is_remote(address: &str) -> bool {
    Url::parse(address).is_ok() || address.starts_with("//")
}

pub(super) fn clean(
    html: &str,
    public: &mut PublicFiles,
    file_url: &dyn Fn(&str) -> String,
    flaws: &mut Vec<String>,
) -> String {
    // The cleaner's callback cannot borrow, so a first pass only lists the addresses.
    let (sender, written) = mpsc::channel();
    clean_with(html, move |address| sender.send(address).ok().and(None));
    let mut addresses = HashMap::new();
    for address in written.try_iter().collect::<BTreeSet<_>>() {
        let Address { is_picture, text } = &address;
        let url = match text.strip_prefix('#') {
            Some(anchor) if !is_picture => {
                Some(format!("#{ID_PREFIX}{}", anchor.trim_start_matches(ID_PREFIX)))
            }
            _ if is_remote(text) => (!is_picture).then(|| text.clone()),
            _ => serve(public, text).map(|name| file_url(&name)),
        };
        match url {
            Some(url) => _ = addresses.insert(address, url),
            None => flaws.push(format!("{text} is not among the files that the site may serve")),
        }
    }
    clean_with(html, move |address| addresses.get(&address).cloned())
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Address {
    is_picture: bool,
    text: String,
}

fn serve(public: &mut PublicFiles, address: &str) -> Option<String> {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    public.serve(&percent_decode_str(path).decode_utf8_lossy()).or_else(|| public.serve(address))
}

fn clean_with(
    html: &str,
    rewrite: impl Fn(Address) -> Option<String> + Send + Sync + 'static,
) -> String {
    let mut cleaner = Builder::default();
    cleaner
        .rm_tags(["area", "map", "nav", "header", "footer", "article", "aside"])
        .add_clean_content_tags(["title"])
        .generic_attributes([].into())
        .url_schemes(["http", "https", "mailto"].into())
        .id_prefix(Some(ID_PREFIX))
        .add_tag_attributes("div", ["id"])
        .add_tag_attributes("a", ["id", "title"])
        .add_tag_attributes("p", ["align"])
        .add_tags(["tfoot"]);
    for tag in ["div", "span", "sup", "figure", "pre", "code", "ul"] {
        cleaner.add_tag_attributes(tag, ["class"]);
    }
    for tag in MATH_TAGS.split(' ') {
        cleaner
            .add_tags([tag])
            .add_tag_attributes(tag, MATH_ATTRIBUTES.split(' ').chain(["class"]));
    }
    cleaner.attribute_filter(move |_, attribute, value| match attribute {
        "src" | "href" => {
            rewrite(Address { is_picture: attribute == "src", text: value.trim().to_owned() })
                .map(Into::into)
        }
        "class" => {
            let is_known = |class: &&str| {
                class.starts_with("menv-") || CLASSES.split(' ').any(|known| known == *class)
            };
            let classes: Vec<_> = value.split_whitespace().filter(is_known).collect();
            (!classes.is_empty()).then(|| classes.join(" ").into())
        }
        _ => Some(value.into()),
    });
    cleaner.clean(html).to_string()
}
