//! Reading files. What is read remembers the files that it came from.

use super::{Located, Process};
use crate::effect::{Cause, Provenance, Stream};
use crate::world::disk::Kind;
use crate::world::mark::{self, Marked};
use crate::world::overlay::{Content, Node, Origin};
use crate::world::path::AbsPath;
use crate::world::view::{Entry, Follow};

/// How many of a program's arguments are tried as names of files.
const MAX_TRIED_ARGUMENTS: usize = 64;

impl Process<'_> {
    /// A file's text as a stream. Only what the command wrote itself is known: any other file may change before it is read.
    pub fn contents(&self, path: &str) -> Stream {
        let unknown = |made_from| {
            let cause = Cause::Contents(path.into());
            Stream::unknown(self.analysis.unknown_made_from(&self.context.site, cause, [path], made_from))
        };
        match self.locate(path, Follow::Always) {
            Located::Device if path.ends_with("null") || path.eq_ignore_ascii_case("nul") => {
                Stream::default()
            }
            Located::Device if path == "/dev/stdin" => self.input(),
            Located::Found(found) => {
                let chosen = self.analysis.choose(found.entries.len());
                let Some(entry) = chosen.and_then(|index| found.entries.get(index)) else {
                    return unknown(Provenance::default());
                };
                let stream = match &entry.node.content {
                    Content::Text(text) if !text.is_empty() || !self.changes.files.disturbed => {
                        Stream::whole(text.clone())
                    }
                    _ => unknown(self.provenance_of(&entry.node)),
                };
                stream.while_reading(found.is_one_place().then(|| entry.path.clone()))
            }
            _ => unknown(Provenance::default()),
        }
    }

    /// Stands for what the program `name` makes of these files. Written over one of them, it is an edit.
    pub fn made_from(&self, name: &str, files: &[impl AsRef<str>]) -> String {
        let made_from = files.iter().map(|file| self.provenance_at(file.as_ref())).collect::<Provenance>();
        let cause = Cause::Output(name.into());
        self.analysis.unknown_made_from(&self.context.site, cause, files, made_from.processed()).text()
    }

    /// Stands for what the program `name` makes of its input, and of the files that its arguments name.
    pub fn output_text(&self, name: &str, arguments: &[String]) -> String {
        let input = || self.context.input.iter().map(|input| input.text.marked());
        let read = input()
            .map(|text| self.analysis.provenance(text))
            .chain([self.provenance_of_arguments(arguments)]);
        let feed = arguments.iter().map(String::as_str).chain(input()).chain([name]);
        let made_from = read.collect::<Provenance>().processed();
        self.analysis
            .unknown_made_from(&self.context.site, Cause::Output(name.into()), feed, made_from)
            .text()
    }

    /// For a file that seems missing or empty: in `tool f -o t && mv t f`, the tool has made `t` from `f`.
    pub(super) fn written_by_a_program(&self, path: &str) -> Option<Content> {
        let arguments = self.analysis.run_that_names(&self.context.directory, path)?;
        let made_from = self.provenance_of_arguments(&arguments);
        let id = self.analysis.unknown_made_from(
            &self.context.site,
            Cause::Contents(path.into()),
            [path],
            made_from,
        );
        Some(Content::Text(id.text().into()))
    }

    /// The one file on the disk that a stream comes from, if the command has not changed it.
    pub fn file_on_disk(&self, stream: &Stream) -> Option<AbsPath> {
        let [path] = stream.reading.as_slice() else { return None };
        match self.view()?.find(path, Follow::Always).entries.as_slice() {
            [Entry { node, .. }] if node.content == Content::Original => node.origin.backing().cloned(),
            _ => None,
        }
    }

    /// That file's text, if the stream is no more than the file. It is for a script or a diff: a list of paths
    /// must stay unknown, since an earlier step may have rewritten it.
    pub fn text_on_disk(&self, stream: &Stream, max_bytes: u64) -> Option<String> {
        stream.text.unknown().filter(|id| matches!(self.analysis.cause(*id), Cause::Contents(_)))?;
        let bytes = self.analysis.world()?.disk.read(&self.file_on_disk(stream)?, max_bytes).ok()?;
        Some(mark::from_text(&bytes))
    }

    /// Are these two files on the disk the same, byte for byte? Large ones are taken to differ.
    pub fn are_identical(&self, ours: &Entry, theirs: &Entry) -> bool {
        const MAX_COMPARED_BYTES: u64 = 1 << 20;
        let compare = || {
            let world = self.analysis.world().filter(|world| !world.is_out_of_time())?;
            let [ours, theirs] = [ours, theirs].map(|Entry { node, .. }| {
                node.origin.backing().filter(|_| node.kind == Kind::File && node.content == Content::Original)
            });
            let size = world.meta(ours?)?.size;
            let read = |path| world.disk.read(path, MAX_COMPARED_BYTES).ok();
            Some(
                size <= MAX_COMPARED_BYTES
                    && size == world.meta(theirs?)?.size
                    && read(ours?)? == read(theirs?)?,
            )
        };
        compare().unwrap_or(false)
    }

    /// Of the files that a program which is not modelled is given, as `f`, `--input=f`, `if=f` or `@f`.
    pub fn provenance_of_arguments(&self, arguments: &[String]) -> Provenance {
        fn file_name(argument: &str) -> Option<&str> {
            let value = argument.rsplit_once('=').map_or(argument, |(_, value)| value);
            let name = value.strip_prefix('@').unwrap_or(value);
            (!name.starts_with('-') && !name.contains('\n') && name.len() < 1024).then_some(name)
        }
        if self.view().is_none() {
            return Provenance::default();
        }
        let names = arguments.iter().rev().filter_map(|argument| file_name(argument));
        names.take(MAX_TRIED_ARGUMENTS).map(|name| self.provenance_at(name)).collect()
    }

    /// Which of the files that a filter is sure to read were asked for by name. `cat *.md > all.md` reads `all.md`
    /// only because the last run left it there, and means to replace it.
    pub fn files_being_read(&self, operands: &[&str]) -> Vec<AbsPath> {
        let step = self.context.site.text().split('>').next().unwrap_or_default();
        let is_typed =
            |path: &str| step.split_whitespace().any(|word| word.trim_matches(['"', '\'']) == path);
        let is_asked_for = |path: &&&str| operands.len() == 1 || is_typed(path);
        let place = |path: &&str| match self.locate(path, Follow::Always) {
            Located::Found(found) if found.is_one_place() => Some(found.entries.first()?.path.clone()),
            _ => None,
        };
        match self.view() {
            Some(_) => {
                operands.iter().take(MAX_TRIED_ARGUMENTS).filter(is_asked_for).filter_map(place).collect()
            }
            None => Vec::new(),
        }
    }

    fn provenance_at(&self, path: &str) -> Provenance {
        let Located::Found(found) = self.locate(path, Follow::Always) else { return Provenance::default() };
        found.entries.iter().map(|Entry { node, .. }| self.provenance_of(node)).collect()
    }

    /// What a file's present bytes were made from.
    pub(super) fn provenance_of(&self, node: &Node) -> Provenance {
        let own = || node.origin.backing().map(Provenance::of_file).unwrap_or_default();
        match &node.content {
            _ if node.kind != Kind::File => Provenance::default(),
            Content::Original => own(),
            Content::Appended(more) => {
                Provenance::from_iter([own(), self.analysis.provenance(more.marked())]).processed()
            }
            Content::Text(text) => self.analysis.provenance(text.marked()),
            // A file on the disk that an earlier step wrote over still counts as made from itself, since that step has
            // been judged for the loss.
            Content::Opaque if matches!(node.origin, Origin::Disk(_)) => own(),
            Content::Opaque => Provenance::default(),
        }
    }
}
