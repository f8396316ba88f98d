//! Code that a program is given to run. Programs find it; the evaluators, through `Launcher`, run it.

use std::rc::Rc;

use super::{Process, script};
use crate::effect::{Cause, Exit, Source, SourceKind};
use crate::syntax::Shell;
use crate::world::mark::{Mark, Marked};

/// The option of a shell that may lack what bash adds to POSIX.
pub const MAYBE_PLAIN: &str = "(plain)";
/// The option of a shell that expands words as zsh does.
pub const ZSH: &str = "(zsh)";
/// The option of a PowerShell that is known to be version 7. Without it, it may be Windows PowerShell 5.1.
pub const POWERSHELL_7: &str = "(7)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Bash,
    PowerShell,
    Cmd,
    Python,
    Node,
    Perl,
}

impl From<Shell> for Language {
    fn from(shell: Shell) -> Self {
        match shell {
            Shell::Bash | Shell::Zsh => Self::Bash,
            Shell::PowerShell => Self::PowerShell,
            Shell::Cmd => Self::Cmd,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Code {
    pub language: Language,
    /// It may hold marks.
    pub text: Rc<str>,
    pub kind: SourceKind,
    /// The script file that it came from, as the command spells it.
    pub file: Option<String>,
    /// bash's `$0`, where the command gives one.
    pub name: Option<String>,
    pub arguments: Vec<String>,
    /// The interpreter's settings, in the language's own words: `errexit`, `globstar`.
    pub options: Vec<String>,
}

impl Code {
    pub fn inline(language: Language, text: impl Into<Rc<str>>) -> Self {
        let (arguments, options) = Default::default();
        Self {
            language,
            text: text.into(),
            kind: SourceKind::Command,
            file: None,
            name: None,
            arguments,
            options,
        }
    }

    pub fn with_arguments(self, arguments: &[String]) -> Self {
        Self { arguments: arguments.to_vec(), ..self }
    }
}

pub trait Launcher {
    /// Evaluates `code` in a new interpreter that runs as `process`. `source` holds the code's text.
    fn launch(&self, process: &mut Process, code: &Code, source: &Rc<Source>) -> Exit;
}

impl Process<'_> {
    /// Starts a new interpreter on some code.
    pub fn launch(&mut self, code: Code) -> Exit {
        if code.kind < SourceKind::Program {
            return self.start(code);
        }
        let (kind, arguments) = (code.kind, code.arguments.clone());
        self.quietly(kind, "the script", &arguments, |process| process.start(code))
    }

    fn start(&mut self, code: Code) -> Exit {
        let launcher = self.launcher;
        self.with_code(code, |process, code, source| launcher.launch(&mut process.child(), code, source))
            .unwrap_or_else(|| self.opaque("the script", &[]))
    }

    /// Starts a new interpreter on standard input.
    pub fn launch_input(&mut self, code: Code) -> Exit {
        let text = self.input().text;
        let mut child = self.child();
        child.context.input = None;
        child.launch(Code { text: text.marked().into(), ..code })
    }

    /// All code that is parsed afresh goes through here, `eval` included, for the limits and the rules on unseen code.
    /// `None` if there is nothing to evaluate.
    pub fn with_code<R>(
        &mut self,
        code: Code,
        evaluate: impl FnOnce(&mut Self, &Code, &Rc<Source>) -> R,
    ) -> Option<R> {
        let analysis = self.analysis;
        let code = self.visible(code)?;
        self.note_unknown_parts(&code.text);
        // What a glance has not looked up may change how the code is read.
        if analysis.world().is_none()
            && code.text.unknowns().any(|id| analysis.cause(id) == Cause::NotLookedUp)
        {
            analysis.needed_world();
        }
        // Parsing costs several times what copying does.
        analysis.spend(8 + code.text.len() / 8);
        if code.kind.max(self.context.site.source.kind) < SourceKind::Program {
            analysis.note_code(&code.text);
        }
        let source = Source::nested(Rc::clone(&code.text), code.kind, &self.context.site);
        analysis.in_nested_shell(|| evaluate(self, &code, &source))
    }

    fn visible(&mut self, code: Code) -> Option<Code> {
        let text = code.text.trim();
        let Some(id) =
            text.unknown().filter(|_| text.chars().all(|c| matches!(Mark::of(c), Some(Mark::Unknown(_)))))
        else {
            return Some(code);
        };
        // `sh < file`, `cat file | sh`, and a script that `cat file` has filled, all run that file.
        if let Cause::Contents(path) = self.analysis.cause(id) {
            let loaded = script::load(self, &path, Some(code.language), script::Purpose::Run).ok()?;
            return Some(Code {
                text: loaded.text,
                kind: loaded.kind,
                file: code.file.or(loaded.file),
                ..code
            });
        }
        self.analysis.unseen_code(&self.context.site, id, text);
        None
    }
}
