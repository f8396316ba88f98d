//! The parameter binder: which argument goes to which parameter.

use super::command::Arg;
use super::list::List;
use super::value::Value;
use crate::effect::Status;

/// What every cmdlet and advanced function takes, in the notation of `Signature::read`.
const COMMON: &str = "ErrorAction|ea WarningAction|wa InformationAction|infa ProgressAction|proga ErrorVariable|ev \
    WarningVariable|wv InformationVariable|iv OutVariable|ov OutBuffer|ob PipelineVariable|pv Verbose|vb? Debug|db? \
    WhatIf|wi? Confirm|cf? UseTransaction|usetx?";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    ByName,
    ByPosition,
    /// All the positional arguments that are left.
    Remaining,
}

pub struct Param<'n> {
    /// Its own name first, then its aliases.
    pub names: Vec<&'n str>,
    pub takes: Takes,
    /// The provider adds it, so a shortened name means it only if it fits none of the cmdlet's own.
    pub is_dynamic: bool,
}

#[derive(Default)]
pub struct Signature<'n> {
    /// Those that go by position are in order.
    pub params: Vec<Param<'n>>,
    /// What fits no parameter is kept, as a simple function keeps it in `$args`. Otherwise it is an error.
    pub is_loose: bool,
    pub has_common: bool,
}

/// The values of the parameters that were given.
#[derive(Clone, Default)]
pub struct Bound {
    values: Vec<(String, Value)>,
    pub rest: Vec<Value>,
    /// An unknown that was splatted, and so may be any parameter that is not here.
    pub open: Option<Value>,
}

impl<'n> Param<'n> {
    fn read(word: &'n str) -> Self {
        let takes = match word.chars().last() {
            Some('?') => Takes::Nothing,
            Some('#') => Takes::ByPosition,
            Some('*') => Takes::Remaining,
            _ => Takes::ByName,
        };
        let names = word.trim_matches(['~', '?', '#', '*']).split('|').collect();
        Self { names, takes, is_dynamic: word.starts_with('~') }
    }

    fn name(&self) -> &'n str {
        self.names.first().copied().unwrap_or_default()
    }
}

impl<'n> Signature<'n> {
    /// Reads `Path# LiteralPath|PSPath Force? ~Encoding Rest* ...`: by position, with an alias, a switch,
    /// dynamic, the remaining arguments, and loose.
    pub fn read(text: &'n str) -> Self {
        let params = text.split_whitespace().filter(|word| *word != "...").map(Param::read).collect();
        Self { params, is_loose: text.ends_with("..."), has_common: true }
    }

    /// A whole name wins; then a beginning that fits one of its own parameters; then a common one.
    pub fn find(&self, given: &str) -> Option<(&'n str, Takes)> {
        let common = || COMMON.split_whitespace().filter(|_| self.has_common).map(Param::read);
        let is_whole = |param: &Param| param.names.iter().any(|name| name.eq_ignore_ascii_case(given));
        let begins =
            |name: &&str| name.get(..given.len()).is_some_and(|start| start.eq_ignore_ascii_case(given));
        let found = |param: &Param<'n>| (param.name(), param.takes);
        if let Some(param) = self.params.iter().find(|param| is_whole(param)) {
            return Some(found(param));
        }
        common().find(is_whole).as_ref().map(found).or_else(|| {
            let mut fitting: Vec<&Param> = self.params.iter().filter(|param| begins(&param.name())).collect();
            if fitting.iter().any(|param| !param.is_dynamic) {
                fitting.retain(|param| !param.is_dynamic);
            }
            match fitting.as_slice() {
                [only] => Some(found(only)),
                [] => (self.params.iter().find(|param| param.names.iter().any(begins)).map(found))
                    .or_else(|| common().find(|param| begins(&param.name())).as_ref().map(found)),
                _ambiguous => None,
            }
        })
    }

    /// Where a value is needed, a word that looks like a parameter but names none will do.
    fn as_value(&self, arg: &Arg) -> Option<Value> {
        match arg {
            Arg::Named { name, value: None } if self.find(name.marked()).is_none() => {
                Some(Value::text(format!("-{name}")))
            }
            _ => None,
        }
    }

    /// `None` if PowerShell would refuse the call, and run nothing.
    pub fn bind(&self, args: &[Arg]) -> Option<Bound> {
        let mut bound = Bound::default();
        // Each with whether it may go to a parameter.
        let mut unnamed = Vec::new();
        let mut args = args.iter().peekable();
        while let Some(arg) = args.next() {
            let mut following =
                || args.next_if(|arg| matches!(arg, Arg::Value { .. })).and_then(Arg::value).cloned();
            match arg {
                Arg::Value { value, .. } => unnamed.push((value.clone(), true)),
                Arg::Verbatim(text) => unnamed.push((Value::text(text), true)),
                Arg::Unknown(value) => bound.open = Some(value.clone()),
                Arg::Named { name, .. } if name.marked() == "-" => {}
                Arg::Named { name, value } => match self.find(name.marked()) {
                    Some((name, Takes::Nothing)) => {
                        bound.set(name, value.clone().unwrap_or(Value::Bool(true)))
                    }
                    Some((name, _)) => {
                        let value = value.clone().or_else(&mut following);
                        bound.set(name, value.or_else(|| self.as_value(args.next()?))?)
                    }
                    None if self.is_loose => {
                        let kept = [Value::text(format!("-{name}"))]
                            .into_iter()
                            .chain(value.clone().or_else(following));
                        unnamed.extend(kept.map(|value| (value, false)));
                    }
                    None => return None,
                },
            }
        }
        // `-LiteralPath` stands in for `-Path`, whose position then goes to the next parameter.
        let is_free =
            |param: &&Param| !(bound.has(param.name()) || param.name() == "Path" && bound.has("LiteralPath"));
        let free: Vec<&Param> = self.params.iter().filter(is_free).collect();
        let mut positions = free.iter().filter(|param| param.takes == Takes::ByPosition);
        for (value, may_bind) in unnamed {
            match may_bind.then(|| positions.next()).flatten() {
                Some(param) => bound.set(param.name(), value),
                None => bound.rest.push(value),
            }
        }
        if let Some(param) =
            free.iter().find(|param| param.takes == Takes::Remaining && !bound.rest.is_empty())
        {
            let rest: List = std::mem::take(&mut bound.rest).into_iter().collect();
            bound.set(
                param.name(),
                rest.get(0).filter(|_| rest.len() == 1).cloned().unwrap_or_else(|| rest.clone().into()),
            );
        }
        (self.is_loose || bound.rest.is_empty()).then_some(bound)
    }
}

impl Bound {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.values.retain(|(known, _)| known != name);
        self.values.push((name.to_owned(), value));
    }

    pub fn switch(&self, name: &str) -> Status {
        self.get(name).or(self.open.as_ref()).map_or(Status::Failure, Value::truth)
    }

    /// A switch that may be on counts as on.
    pub fn may(&self, name: &str) -> bool {
        self.switch(name).may_succeed()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bound parameters as `name=value`, or `None`.
    fn bind(signature: &str, line: &str) -> Option<String> {
        let args: Vec<Arg> = line.split(' ').map(Arg::from_command_line).collect();
        let bound = Signature::read(signature).bind(&args)?;
        let shown = bound.entries().map(|(name, value)| format!("{name}={}", value.as_str().unwrap_or("on")));
        Some(
            shown
                .chain(bound.rest.iter().map(|value| value.as_str().unwrap().to_owned()))
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    #[test]
    fn arguments_bind_as_powershell_binds_them() {
        let signature = "Path# Destination# LiteralPath|PSPath|LP Filter Force? Recurse? Exclude";
        let cases = [
            ("-r a -fo b", Some("Recurse=on Force=on Path=a Destination=b")),
            ("b -p a", Some("Path=a Destination=b")),
            ("-lp a b", Some("LiteralPath=a Destination=b")),
            ("-e x -ea 0", Some("Exclude=x ErrorAction=0")),
            ("-wh a", Some("WhatIf=on Path=a")),
            ("-f a", None),
            ("-rf a", None),
            ("a b c", None),
            ("a -Filter", None),
        ];
        for (line, expected) in cases {
            assert_eq!(bind(signature, line).as_deref(), expected, "{line}");
        }
    }

    #[test]
    fn a_loose_signature_keeps_the_rest_in_order() {
        assert_eq!(bind("A# ...", "-x 1 a b").as_deref(), Some("A=a -x 1 b"));
    }
}
