//! A scripted Jev server on loopback. It uses only `std` and `serde_json`, so that the command-line tests can
//! include it too.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Map, Value, json};

pub const KEY: &str = "made-up-jev-key";

#[derive(Clone, Debug)]
pub struct Received {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
}

pub enum Reply {
    /// A status, more header lines, and a body.
    Http(u16, String, String),
    /// Sends half of a body, then nothing until the client leaves.
    Stall,
    HangUp,
}

impl Reply {
    pub fn status(status: u16, body: impl ToString) -> Self {
        Self::Http(status, String::new(), body.to_string())
    }

    pub fn answers(answers: Value) -> Self {
        let body = json!({"model": "jev-1.13.0", "answers": answers}).to_string();
        Self::Http(200, "x-typesafe-request-id: request-1\r\n".into(), body)
    }
}

pub fn yes(probability: f64) -> Value {
    json!({"type": "noul", "noul": probability})
}

pub fn choice(option: &str, confidence: f64) -> Value {
    json!({"type": "choice", "choice": option, "confidence": confidence})
}

/// A score on three levels, as the hosted service would work it out.
pub fn score([low, middle, high]: [f64; 3]) -> Value {
    let spreads = [middle + 2.0 * high, low + high, 2.0 * low + middle];
    let likeliest = [low, middle, high].into_iter().zip(spreads).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    json!({"type": "score", "score": middle + 2.0 * high, "confidence": (1.0 - likeliest.1 * 1.5).max(0.0),
        "probabilities": {"0": low, "1": middle, "2": high}})
}

pub struct StandIn {
    address: SocketAddr,
    received: Arc<Mutex<Vec<Received>>>,
    stopped: Arc<AtomicBool>,
}

impl StandIn {
    /// `script` is called with each request and the number of requests before it.
    pub fn scripted(script: impl Fn(&Received, usize) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            received: Arc::default(),
            stopped: Arc::default(),
        };
        let (received, stopped, script) = (server.received.clone(), server.stopped.clone(), Arc::new(script));
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !stopped.load(Ordering::SeqCst)) {
                let (received, script) = (received.clone(), script.clone());
                thread::spawn(move || serve(&stream, &received, &*script));
            }
        });
        server
    }

    /// Answers each question from its id and the state.
    pub fn answering(answer: impl Fn(&str, &Value) -> Value + Send + Sync + 'static) -> Self {
        Self::scripted(move |request, _| {
            let ids = request.body["questions"].as_object().unwrap().keys();
            let answers: Map<_, _> = ids.map(|id| (id.clone(), answer(id, &request.body["state"]))).collect();
            Reply::answers(answers.into())
        })
    }

    /// Refuses every request, with a status that is not retried.
    pub fn failing() -> Self {
        Self::scripted(|_, _| Reply::status(400, "no"))
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    pub fn states(&self) -> Vec<Value> {
        self.received().iter().map(|request| request.body["state"].clone()).collect()
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // Wakes the listener so that it sees the flag.
        drop(TcpStream::connect(self.address));
    }
}

fn serve(
    mut stream: &TcpStream,
    received: &Mutex<Vec<Received>>,
    script: &dyn Fn(&Received, usize) -> Reply,
) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let lines: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let head = lines.join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;

    let request = Received { head, body: serde_json::from_slice(&body).unwrap_or_default() };
    let earlier = {
        let mut received = received.lock().unwrap();
        received.push(request.clone());
        received.len() - 1
    };
    match script(&request, earlier) {
        Reply::Http(status, headers, body) => {
            let length = body.len();
            let head =
                format!("HTTP/1.1 {status} X\r\n{headers}connection: close\r\ncontent-length: {length}");
            stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())
        }
        Reply::Stall => {
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{\"answers\":")?;
            reader.read_to_end(&mut body).map(drop)
        }
        Reply::HangUp => Ok(()),
    }
}
