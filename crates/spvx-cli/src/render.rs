//! Lays messages out for a terminal. The text has colours, which `anstream` strips where they are not wanted.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use spvx::diagnostic::{Excerpt, printable};
use spvx::limits::MAX_ASSEMBLY_ERRORS;
use spvx::text::AssembleError;
use std::path::Path;

pub fn report(groups: &[Group]) -> String {
    Renderer::styled().render(groups) + "\n"
}

pub fn error(message: &str) -> String {
    report(&[Group::with_title(Level::ERROR.primary_title(message))])
}

pub fn path(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".to_owned() } else { printable(&path.to_string_lossy()).into_owned() }
}

pub fn snippet<'a>(
    origin: String,
    excerpt: &'a Excerpt,
    kind: AnnotationKind,
    label: Option<String>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let mark = kind.span(excerpt.mark.clone()).label(label);
    Snippet::source(&excerpt.text).line_start(excerpt.line).path(origin).annotation(mark)
}

pub fn syntax_errors(file: &Path, error: &AssembleError) -> String {
    let mut text = String::new();
    for error in &error.errors {
        // An error about the whole text has no line to show.
        if error.offset == 0 && error.excerpt.text.is_empty() {
            text += &self::error(&format!("{}: {}", path(file), error.message));
            continue;
        }
        let label = error.suggestion.as_ref().map(|name| format!("did you mean `{name}`?"));
        let place = snippet(path(file), &error.excerpt, AnnotationKind::Primary, label);
        text += &report(&[Level::ERROR.primary_title(&error.message).element(place)]);
    }
    if error.errors.len() >= MAX_ASSEMBLY_ERRORS {
        text += &self::error(&format!("stopped after {MAX_ASSEMBLY_ERRORS} errors"));
    }
    text
}
