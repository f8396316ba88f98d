//! The values of just's expressions. They may hold marks.

use super::{Arguments, Just, folder_of};
use crate::effect::Cause;
use crate::machine::code::{Code, Language};
use crate::programs::escapes;
use crate::syntax::just::{Comparison, Expression, Item};
use crate::world::mark::Marked;
use crate::world::text::Text;

impl Just<'_> {
    pub(super) fn evaluate(&mut self, expression: &Expression, arguments: &Arguments) -> String {
        let analysis = self.process.analysis;
        let value = analysis.deeper(|| self.value_of(expression, arguments)).flatten();
        value.filter(|value| analysis.spend_on_text(value.len())).unwrap_or_else(|| self.unknown())
    }

    fn unknown(&self) -> String {
        self.process.unknown(Cause::Expression).text()
    }

    /// `None` if it is not known.
    fn value_of(&mut self, expression: &Expression, arguments: &Arguments) -> Option<String> {
        Some(match expression {
            Expression::Text(text) => text.clone(),
            Expression::Name(name) => match arguments.iter().find(|(own, _)| own == name) {
                Some((_, value)) => value.clone(),
                None => self.variable(name),
            },
            Expression::Command(line) => {
                let mut shell = self.process.child();
                shell.context.output_wanted = true;
                let output = shell.launch(Code::inline(Language::Bash, line.as_str())).output;
                output.text.without_trailing(&['\n']).to_owned()
            }
            Expression::Joined(parts) => parts.iter().map(|part| self.evaluate(part, arguments)).collect(),
            Expression::Call(function, given) => {
                let given: Vec<String> = given.iter().map(|value| self.evaluate(value, arguments)).collect();
                self.function(function, &given.iter().map(String::as_str).collect::<Vec<_>>())?
            }
            Expression::If(comparison, parts) => {
                let [left, right, then, otherwise] = &**parts;
                let (left, right) = (self.evaluate(left, arguments), self.evaluate(right, arguments));
                (left.is_exact() && right.is_exact() && *comparison != Comparison::Matches).then_some(())?;
                self.evaluate(
                    if (left == right) == (*comparison == Comparison::Equal) { then } else { otherwise },
                    arguments,
                )
            }
            Expression::Or(parts) => {
                let [first, second] = &**parts;
                Some(self.evaluate(first, arguments))
                    .filter(|value| !value.is_empty())
                    .unwrap_or_else(|| self.evaluate(second, arguments))
            }
            Expression::List(_) | Expression::Unread => return None,
        })
    }

    pub(super) fn variable(&mut self, wanted: &str) -> String {
        if let Some(value) = self.values.get(wanted) {
            return value.clone();
        }
        self.process.analysis.spend(self.items.len() / 16);
        let definition = self.items.iter().find_map(|item| match item {
            Item::Variable { name, value, .. } if name == wanted => Some(value),
            _ => None,
        });
        let value = self.evaluate(definition.unwrap_or(&Expression::Unread), &[]);
        self.values.insert(wanted.to_owned(), value.clone());
        value
    }

    fn function(&self, name: &str, given: &[&str]) -> Option<String> {
        let is_exact = given.iter().all(|value| value.is_exact());
        let name = name.trim_end_matches("_native").trim_end_matches("ectory");
        Some(match (name, given) {
            ("justfile_dir" | "source_dir", []) => folder_of(&self.source.path).to_owned(),
            ("justfile" | "source_file", []) => self.source.path.clone(),
            ("invocation_dir", []) => self.invoked_in.clone(),
            ("just_executable", []) => "just".to_owned(),
            ("home_dir", []) => self.process.variable("HOME")?.to_string(),
            ("os", []) => self.system().0.to_owned(),
            ("os_family", []) => self.system().1.to_owned(),
            // A `.env` file may set it. Otherwise one that we cannot see is taken to be missing, as it is for make.
            ("env" | "env_var" | "env_var_or_default", [name, default @ ..]) => {
                let is_seen = |value: &Text| value.unknown().is_none() || self.is_set("dotenv-load");
                self.process
                    .variable(name)
                    .filter(is_seen)
                    .as_ref()
                    .map(Text::marked)
                    .or(default.first().copied())?
                    .to_owned()
            }
            ("quote", [text]) => escapes::quoted(text),
            ("absolute_path", [path]) => self.process.absolute(path),
            ("canonicalize", [path]) => self.process.real_path(path),
            ("clean", [path]) => (*path).to_owned(),
            ("join", parts) => parts
                .iter()
                .skip(parts.iter().rposition(|part| part.starts_with('/')).unwrap_or(0))
                .copied()
                .collect::<Vec<_>>()
                .join("/"),
            ("path_exists", [path]) => {
                self.process.exists(path).eq(&crate::effect::Status::Success).to_string()
            }
            _ if !is_exact => return None,
            ("parent_dir", [path]) => folder_of(path.trim_end_matches('/')).to_owned(),
            ("file_name", [path]) => path.trim_end_matches('/').rsplit('/').next()?.to_owned(),
            ("trim", [text]) => text.trim().to_owned(),
            ("lowercase", [text]) => text.to_lowercase(),
            ("uppercase", [text]) => text.to_uppercase(),
            ("replace", [text, from, to])
                if self.process.analysis.spend_on_text(text.len().saturating_mul(to.len())) =>
            {
                text.replace(from, to)
            }
            _ => return None,
        })
    }
}
