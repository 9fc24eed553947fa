//! Accepts connections. `axum::serve` would keep any number of them open, for any time.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};

/// How long a connection may be idle, or take over a request's head.
const IDLE: Duration = Duration::from_secs(75);

/// The connections that are still open.
pub struct Connections(watch::Sender<()>);

impl Connections {
    /// Lets each finish its request.
    pub async fn close(self) {
        self.0.send_replace(());
        self.0.closed().await;
    }
}

pub async fn listen(
    listener: TcpListener,
    router: Router,
    most: usize,
    stop: impl Future<Output = ()>,
) -> Connections {
    let (places, closing) = (Arc::new(Semaphore::new(most)), watch::Sender::new(()));
    let accept_all = async {
        while let Ok(place) = places.clone().acquire_owned().await {
            let (stream, peer) = match listener.accept().await {
                Ok(accepted) => accepted,
                Err(cause) => {
                    tracing::warn!(%cause, "a connection was not accepted");
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                }
            };
            let _ = stream.set_nodelay(true);
            let (router, mut closing) =
                (TowerToHyperService::new(router.clone()), closing.subscribe());
            let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
                request.extensions_mut().insert(ConnectInfo(peer));
                router.call(request)
            });
            tokio::spawn(async move {
                let mut builder = http1::Builder::new();
                builder.timer(TokioTimer::new()).header_read_timeout(IDLE).max_buf_size(64 << 10);
                let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
                // A client that goes away is no error of ours.
                tokio::select! {
                    _ = connection.as_mut() => {}
                    _ = closing.changed() => {
                        connection.as_mut().graceful_shutdown();
                        let _ = connection.await;
                    }
                }
                drop((place, closing));
            });
        }
    };
    tokio::select! {
        () = accept_all => {}
        () = stop => {}
    }
    Connections(closing)
}
