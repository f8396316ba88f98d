//! Where questions go, and over what.

use std::net::IpAddr;
use std::sync::Arc;

use ureq::http::Uri;
use ureq::tls::{PemItem, RootCerts, TlsConfig, TlsProvider};
use ureq::{Agent, Proxy};

use super::error::Error;
use crate::world::name_service;

const HOSTED: &str = "https://api.typesafe.ai";
const LATEST_MODEL: &str = "jev-latest";

pub struct Endpoint {
    pub url: String,
    pub model: String,
    pub agent: Agent,
}

impl Endpoint {
    /// Opens no connection.
    pub fn new(variable: impl Fn(&str) -> Option<String>, proxy: Option<Proxy>) -> Result<Self, Error> {
        let setting =
            |name| variable(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        let base = setting("TYPESAFE_BASE_URL").unwrap_or_else(|| HOSTED.into());
        let url = format!("{}/v1/systemone", base.trim_end_matches('/'));
        let uri: Uri = url.parse().map_err(|_| Error::BaseUrl)?;

        name_service::use_built_in_modules();
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(concat!("forestall/", env!("CARGO_PKG_VERSION")));
        let config = match uri.scheme_str() {
            Some("https") => config.proxy(proxy).tls_config(tls(setting("SSL_CERT_FILE"))?),
            // A proxy would carry the key off the machine in the clear.
            Some("http") if uri.host().is_some_and(is_loopback) => config.proxy(None),
            _ => return Err(Error::BaseUrl),
        };
        let model = setting("TYPESAFE_DEFAULT_MODEL").unwrap_or_else(|| LATEST_MODEL.into());
        Ok(Self { url, model, agent: config.build().into() })
    }
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// As in OpenSSL, a certificate file takes the place of the built-in roots.
fn tls(certificate_file: Option<String>) -> Result<TlsConfig, Error> {
    let roots = match certificate_file {
        Some(path) => read_roots(&path).ok_or(Error::Certificates)?,
        None => RootCerts::WebPki,
    };
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is small and easy to cross-build"
    )]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    Ok(TlsConfig::builder()
        .provider(TlsProvider::Rustls)
        .unversioned_rustls_crypto_provider(ring)
        .root_certs(roots)
        .build())
}

fn read_roots(path: &str) -> Option<RootCerts> {
    let pem = std::fs::read(path).ok()?;
    let certificates: Vec<_> = ureq::tls::parse_pem(&pem)
        .map_while(Result::ok)
        .filter_map(|item| match item {
            PemItem::Certificate(certificate) => Some(certificate),
            _ => None,
        })
        .collect();
    (!certificates.is_empty()).then(|| certificates.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(variables: &[(&str, &str)]) -> Result<Endpoint, Error> {
        let variable = |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into());
        Endpoint::new(variable, None)
    }

    #[test]
    fn plain_http_is_for_this_machine_alone() {
        let cases = [
            ("http://127.0.0.1:9", true),
            ("http://LOCALHOST:9/", true),
            ("http://[::1]:9", true),
            ("https://jev.invalid/api", true),
            ("http://jev.invalid", false),
            ("http://localhost.jev.invalid", false),
            ("http://127.0.0.1@jev.invalid", false),
            ("ftp://127.0.0.1", false),
            ("127.0.0.1:9", false),
        ];
        for (base, accepted) in cases {
            let error = endpoint(&[("TYPESAFE_BASE_URL", base)]).err();
            assert_eq!(error, (!accepted).then_some(Error::BaseUrl), "{base}");
        }
    }

    #[test]
    fn settings_are_trimmed_and_empty_means_unset() {
        let set =
            [("TYPESAFE_BASE_URL", " http://127.0.0.1:9// "), ("TYPESAFE_DEFAULT_MODEL", " jev-1.13.0")];
        let set = endpoint(&set).unwrap();
        assert_eq!((&*set.url, &*set.model), ("http://127.0.0.1:9/v1/systemone", "jev-1.13.0"));

        let unset = endpoint(&[("TYPESAFE_BASE_URL", " "), ("TYPESAFE_DEFAULT_MODEL", "")]).unwrap();
        assert_eq!((&*unset.url, &*unset.model), ("https://api.typesafe.ai/v1/systemone", "jev-latest"));
    }

    #[test]
    fn a_certificate_file_must_hold_a_certificate() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let variables =
            [("TYPESAFE_BASE_URL", "https://localhost:9"), ("SSL_CERT_FILE", file.path().to_str().unwrap())];
        assert_eq!(endpoint(&variables).err(), Some(Error::Certificates));
    }
}
