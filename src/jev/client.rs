//! Sending a query, with one deadline over connecting, retrying and reading.

use std::io::ErrorKind;
use std::thread;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use ureq::http::HeaderMap;

use super::answer::Answers;
use super::endpoint::Endpoint;
use super::error::Error;
use super::mask::Mask;
use super::query::{Query, Question};

const MAX_RESPONSE_BYTES: u64 = 1 << 20;
/// The wait before each retry, where the server names none.
const BACKOFF: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(400)];
const CHECK_LIMIT: Duration = Duration::from_secs(8);
const LABEL_CHARS: usize = 100;

pub struct Client {
    endpoint: Endpoint,
    authorization: String,
    mask: Mask,
}

/// One query and what came of it, in the form that the log keeps.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    /// As it was sent: masked, and cut to fit.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub state: Value,
    pub ms: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Empty after an error.
    pub answers: Answers,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "message")]
    pub error: Option<Error>,
}

impl Exchange {
    /// `None` after an error.
    pub fn answered(&self) -> Option<&Answers> {
        self.error.is_none().then_some(&self.answers)
    }

    /// For the log of a helper that sends much, and often.
    pub fn without_state(&self) -> Self {
        Self { state: Value::Null, ..self.clone() }
    }
}

fn message<S: serde::Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

struct Response {
    status: u16,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Client {
    /// Takes the address, the model, the proxy and the root certificates from the environment.
    pub fn new(key: &str) -> Result<Self, Error> {
        Self::at(Endpoint::new(|name| std::env::var(name).ok(), ureq::Proxy::try_from_env())?, key)
    }

    #[cfg(test)]
    pub fn of(server: &crate::test_support::stand_in::StandIn) -> Self {
        let endpoint = Endpoint::new(|name| (name == "TYPESAFE_BASE_URL").then(|| server.url()), None);
        Self::at(endpoint.unwrap(), crate::test_support::stand_in::KEY).unwrap()
    }

    fn at(endpoint: Endpoint, key: &str) -> Result<Self, Error> {
        let key = key.trim();
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::MalformedKey);
        }
        Ok(Self { endpoint, authorization: format!("Bearer {key}"), mask: Mask::new(Some(key)) })
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// Would Jev see all of this query's state?
    pub fn takes_whole(&self, query: &Query) -> bool {
        query.fits(&self.endpoint.model)
    }

    /// One small call that holds nothing of the user's, to learn whether the key works.
    pub fn check(&self) -> Result<(), Error> {
        let question = Question::yes_no("Is `word` a greeting?", "It greets.", "It does not greet.");
        let query = Query::about(json!({"word": "hello"})).ask("ok", question);
        let exchange = self.ask(query, Instant::now() + CHECK_LIMIT);
        match exchange.error {
            Some(error) => Err(error),
            None => exchange.answers.yes("ok").map(drop).ok_or(Error::Unreadable),
        }
    }

    pub fn ask(&self, mut query: Query, deadline: Instant) -> Exchange {
        let started = Instant::now();
        query.state = self.mask.json(&query.state);
        let model = &self.endpoint.model;
        let response =
            if query.fit(model) { self.send(&query.body(model), deadline) } else { Err(Error::TooLarge) };

        let label = |text: &str| self.mask.head(text, LABEL_CHARS);
        let request_id = response
            .as_ref()
            .ok()
            .and_then(|response| header(&response.headers, "x-typesafe-request-id"))
            .map(label);
        let (body, error) = match response.and_then(|response| self.read(&response)) {
            Ok(body) => (body, None),
            Err(error) => (Value::Null, Some(error)),
        };
        Exchange {
            answers: body.get("answers").map(|answers| Answers::read(&query, answers)).unwrap_or_default(),
            model: body.get("model").and_then(Value::as_str).map(label),
            state: query.state,
            ms: started.elapsed().as_millis(),
            request_id,
            error,
        }
    }

    /// Asks side by side. The exchanges come back in the order of the queries.
    pub fn ask_all(&self, queries: Vec<Query>, deadline: Instant) -> Vec<Exchange> {
        thread::scope(|scope| {
            let calls: Vec<_> =
                queries.into_iter().map(|query| scope.spawn(move || self.ask(query, deadline))).collect();
            let join = |call: thread::ScopedJoinHandle<_>| {
                call.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            calls.into_iter().map(join).collect()
        })
    }

    fn read(&self, response: &Response) -> Result<Value, Error> {
        if response.status != 200 {
            return Err(Error::of_status(response.status, &response.body, &self.mask));
        }
        let body = serde_json::from_slice::<Value>(&response.body).ok();
        body.filter(|body| body.get("answers").is_some_and(Value::is_object)).ok_or(Error::Unreadable)
    }

    fn send(&self, body: &str, deadline: Instant) -> Result<Response, Error> {
        let mut backoff = BACKOFF.into_iter();
        loop {
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Error::TimedOut)?;
            let outcome = self.attempt(body, left);
            let wait = backoff.next().and_then(|usual| wait_before_retry(&outcome, usual));
            match wait.filter(|wait| *wait < deadline.saturating_duration_since(Instant::now())) {
                Some(wait) => thread::sleep(wait),
                None => return outcome.map_err(|error| self.explain(&error)),
            }
        }
    }

    fn attempt(&self, body: &str, limit: Duration) -> Result<Response, ureq::Error> {
        let request =
            self.endpoint.agent.post(&self.endpoint.url).config().timeout_global(Some(limit)).build();
        let request = request.header("Authorization", &self.authorization).content_type("application/json");
        let (head, mut body) = request.send(body)?.into_parts();
        let body = body.with_config().limit(MAX_RESPONSE_BYTES).read_to_vec()?;
        Ok(Response { status: head.status.as_u16(), headers: head.headers, body })
    }

    fn explain(&self, error: &ureq::Error) -> Error {
        match error {
            ureq::Error::Timeout(_) => Error::TimedOut,
            ureq::Error::BodyExceedsLimit(_) => Error::Unreadable,
            other => Error::Unreachable(self.mask.head(&other.to_string(), LABEL_CHARS)),
        }
    }
}

/// `None` if another try would end the same way. That includes a refused connection: someone is waiting.
fn wait_before_retry(outcome: &Result<Response, ureq::Error>, usual: Duration) -> Option<Duration> {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    match outcome {
        Ok(Response { status: 408 | 429 | 500.., headers, .. }) => {
            Some(retry_after(headers).unwrap_or(usual))
        }
        Err(ureq::Error::Io(error)) => {
            matches!(error.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
                .then_some(usual)
        }
        _ => None,
    }
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(headers, name)?.parse::<f64>().ok()? / per_second).ok()
    };
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        let date = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header(headers, "retry-after")?);
        date.ok()?.duration_since(jiff::Timestamp::now()).try_into().ok()
    })
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

#[cfg(test)]
mod tests;
