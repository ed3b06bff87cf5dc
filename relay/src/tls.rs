//! The relay's own TLS certificate, and its renewal.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, crypto};

use crate::config::{Operation, read_bytes};
use crate::{Error, lock};

pub(crate) struct Tls {
    cert: PathBuf,
    key: PathBuf,
    acceptor: Mutex<TlsAcceptor>,
}

impl Tls {
    pub(crate) fn from_settings(operation: &Operation) -> Result<Option<Self>, Error> {
        match (operation.tls_cert.clone(), operation.tls_key.clone()) {
            (None, None) => Ok(None),
            (Some(cert), Some(key)) => {
                Ok(Some(Self { acceptor: load(&cert, &key)?.into(), cert, key }))
            }
            _ => Err(Error::Setting("--tls-cert and --tls-key must be given together".into())),
        }
    }

    pub(crate) fn acceptor(&self) -> TlsAcceptor {
        lock(&self.acceptor).clone()
    }

    /// Takes up a renewed certificate, which a restart would do only by dropping every player.
    pub(crate) fn refresh(&self) {
        match load(&self.cert, &self.key) {
            Ok(acceptor) => *lock(&self.acceptor) = acceptor,
            Err(cause) => tracing::warn!(%cause, "keeping the last certificate"),
        }
    }
}

fn load(cert: &Path, key: &Path) -> Result<TlsAcceptor, Error> {
    let lacking = |path, wanted| Error::read(path, format!("it holds no {wanted} in PEM form"));
    let chain = CertificateDer::pem_slice_iter(&read_bytes(cert)?)
        .collect::<Result<Vec<_>, _>>()
        .ok()
        .filter(|chain| !chain.is_empty())
        .ok_or_else(|| lacking(cert, "certificate"))?;
    let private_key = PrivateKeyDer::from_pem_slice(&read_bytes(key)?)
        .map_err(|_| lacking(key, "unencrypted private key"))?;
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is simplest to build")]
    let provider = crypto::ring::default_provider();
    let mut config = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .and_then(|config| config.with_no_client_auth().with_single_cert(chain, private_key))
        .map_err(|cause| {
            Error::Setting(format!("cannot use {} with {}: {cause}", cert.display(), key.display()))
        })?;
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    Ok(Arc::new(config).into())
}
