//! The result for one module, for a person or as JSON.

use crate::failure::Status;
use crate::input::Loaded;
use crate::render;
use annotate_snippets::{AnnotationKind, Group, Level, Origin};
use serde::Serialize;
use spvx::diagnostic::Excerpt;
use spvx::limits::MAX_FINDINGS;
use spvx::text::AssembleError;
use spvx::validate::{Finding, Place, Report, Vuid};
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

pub enum Verdict<'a> {
    Valid,
    Invalid(Report, Option<&'a Loaded<'a>>),
    BadSyntax(AssembleError),
    Unreadable(String),
}

#[derive(Serialize)]
struct Line<'a> {
    file: Cow<'a, str>,
    valid: bool,
    diagnostics: Vec<Diagnostic<'a>>,
}

#[derive(Default, Serialize)]
struct Diagnostic<'a> {
    rule: &'a str,
    vuid: Option<&'a str>,
    message: &'a str,
    help: Option<Cow<'a, str>>,
    #[serde(flatten)]
    place: Where<'a>,
    related: Vec<Related<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    note: &'a str,
    #[serde(flatten)]
    place: Where<'a>,
}

#[derive(Default, Serialize)]
struct Where<'a> {
    instruction: Option<usize>,
    text: Option<&'a str>,
    /// In the input, if that is text.
    line: Option<usize>,
    column: Option<usize>,
    source: Option<Source<'a>>,
}

#[derive(Serialize)]
struct Source<'a> {
    file: &'a str,
    line: u32,
    column: u32,
    text: Option<&'a str>,
}

impl Verdict<'_> {
    pub fn status(&self) -> Status {
        match self {
            Verdict::Valid => Status::Success,
            Verdict::Invalid(..) | Verdict::BadSyntax(_) => Status::BadInput,
            Verdict::Unreadable(_) => Status::BadCallOrIo,
        }
    }

    pub fn text(&self, path: &Path) -> String {
        match self {
            Verdict::Valid => String::new(),
            Verdict::Invalid(report, loaded) => {
                let findings = report.findings.iter().map(|finding| show_finding(path, finding, *loaded));
                let stop = report
                    .is_truncated
                    .then(|| render::error(&format!("{}: stopped after {MAX_FINDINGS} findings", render::path(path))));
                findings.chain(stop).collect()
            }
            Verdict::BadSyntax(error) => render::syntax_errors(path, error),
            Verdict::Unreadable(message) => render::error(message),
        }
    }

    pub fn json(&self, path: &Path) -> String {
        let diagnostics = match self {
            Verdict::Valid => Vec::new(),
            Verdict::Invalid(report, loaded) => {
                report.findings.iter().map(|finding| diagnostic(finding, *loaded)).collect()
            }
            Verdict::BadSyntax(error) => (error.errors.iter())
                .map(|error| Diagnostic {
                    rule: "syntax",
                    message: &error.message,
                    help: error.suggestion.as_ref().map(|name| format!("did you mean `{name}`?").into()),
                    place: Where {
                        line: Some(error.excerpt.line),
                        column: Some(error.excerpt.column),
                        ..Where::default()
                    },
                    ..Diagnostic::default()
                })
                .collect(),
            Verdict::Unreadable(message) => vec![Diagnostic { rule: "io", message, ..Diagnostic::default() }],
        };
        let line = Line { file: path.to_string_lossy(), valid: diagnostics.is_empty(), diagnostics };
        serde_json::to_string(&line).expect("these types always serialize") + "\n"
    }
}

/// If the input is assembly text, messages call its ids what the text calls them.
pub fn with_written_names(mut report: Report, loaded: &Loaded) -> Report {
    let Some(source) = &loaded.source else { return report };
    let names: HashMap<String, String> = source.names(&loaded.module).into_iter().collect();
    let rename = |part: &str| {
        let (name, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len()));
        format!("%{}{rest}", names.get(name).map_or(name, String::as_str))
    };
    for finding in &mut report.findings {
        let mut parts = finding.message.split('%');
        finding.message = parts.next().map(str::to_owned).into_iter().chain(parts.map(rename)).collect();
    }
    report
}

/// The line of the input, if that is assembly text.
fn as_written(place: &Place, loaded: Option<&Loaded>) -> Option<Excerpt> {
    loaded?.source.as_ref()?.excerpt(&loaded?.module, place.offset, place.word)
}

fn diagnostic<'a>(finding: &'a Finding, loaded: Option<&Loaded>) -> Diagnostic<'a> {
    let locate = |place: &'a Place| {
        let written = as_written(place, loaded);
        let source = place.source.as_ref().map(|source| Source {
            file: &source.file,
            line: source.line,
            column: source.column,
            text: source.excerpt.as_ref().map(|excerpt| &*excerpt.text),
        });
        let (line, column) = written.map(|excerpt| (excerpt.line, excerpt.column)).unzip();
        Where { instruction: Some(place.instruction), text: Some(&place.excerpt.text), line, column, source }
    };
    Diagnostic {
        rule: finding.rule.name(),
        vuid: finding.vuid.map(Vuid::name),
        message: &finding.message,
        help: finding.help.as_deref().map(Cow::from),
        place: finding.place.as_ref().map(locate).unwrap_or_default(),
        related: finding
            .related
            .iter()
            .map(|related| Related { note: &related.note, place: locate(&related.place) })
            .collect(),
    }
}

/// A binary's instructions are numbered as if each were a line.
fn show_finding(path: &Path, finding: &Finding, loaded: Option<&Loaded>) -> String {
    let excerpt = |place: &Place| as_written(place, loaded).unwrap_or_else(|| place.excerpt.clone());
    let primary = finding.place.as_ref().map(excerpt);
    let related: Vec<_> = finding.related.iter().map(|related| (excerpt(&related.place), &related.note)).collect();

    let mut group = Group::with_title(Level::ERROR.primary_title(&finding.message).id(finding.rule.name()));
    group = match &primary {
        Some(excerpt) => group.element(render::snippet(render::path(path), excerpt, AnnotationKind::Primary, None)),
        None => group.element(Origin::path(render::path(path))),
    };
    for (excerpt, note) in &related {
        group = group.element(render::snippet(
            render::path(path),
            excerpt,
            AnnotationKind::Context,
            Some(note.to_string()),
        ));
    }
    let places = finding.place.iter().chain(finding.related.iter().map(|related| &related.place));
    if let Some(source) = places.filter_map(|place| place.source.as_ref()).next() {
        group = match &source.excerpt {
            Some(excerpt) => group.element(render::snippet(
                source.file.clone(),
                excerpt,
                AnnotationKind::Context,
                Some("compiled from here".into()),
            )),
            None => group.element(Level::NOTE.message(format!("compiled from {}:{}", source.file, source.line))),
        };
    }
    group = group.elements(finding.vuid.map(|vuid| Level::NOTE.message(vuid.name())));
    render::report(&[group.elements(finding.help.as_ref().map(|help| Level::HELP.message(help)))]) + "\n"
}
