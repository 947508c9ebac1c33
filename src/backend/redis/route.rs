//! Finds the server for a command: directly, through Sentinel, or by the crate's cluster routing.

use super::address::{self, Address, Topology};
use super::info::Endpoint;
use super::node::Node;
use super::replicas::Monitored;
use super::scripts::Need;
use super::slots::{self, Ranges};
use super::{failure, keys};
use crate::StoreOptions;
use crate::store::contract::QueueName;
use crate::sys::fork_local::ForkLocal;
use crate::wait::lock;
use redis::cluster::{ClusterClient, ClusterConnection, Connect};
use redis::cluster_routing::{RoutingInfo, SingleNodeRoutingInfo};
use redis::{Cmd, ConnectionAddr, ConnectionLike, RedisConnectionInfo, RedisResult, Value};
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

/// How long a login waits for a server on which `appendonly` has just been turned on.
const AOF_PATIENCE: Duration = Duration::from_millis(500);

pub enum Route {
    Direct(Box<Node>),
    Cluster { connection: Box<ClusterConnection<Node>>, masters: Vec<Endpoint> },
}

pub struct Finder {
    pub address: Address,
    timeout: Duration,
    relaxed: bool,
    /// A cluster's masters as last seen, since the nodes in the URL may be the ones that die.
    masters: ForkLocal<Mutex<Vec<ConnectionAddr>>>,
    ranges: ForkLocal<Mutex<Ranges>>,
}

impl Finder {
    pub fn new(address: Address, options: &StoreOptions) -> Self {
        Self {
            address,
            relaxed: options.relaxed,
            timeout: options.timeout.min(Duration::from_secs(86_400)),
            masters: ForkLocal::default(),
            ranges: ForkLocal::default(),
        }
    }

    pub fn route(&self, need: Need) -> RedisResult<Route> {
        if matches!(self.address.topology, Topology::Cluster) {
            return self.cluster();
        }
        let mut node = self.any_master()?;
        node.set_read_timeout(Some(self.timeout))?;
        node.set_write_timeout(Some(self.timeout))?;
        if node.safety()?.in_cluster {
            return Err(failure::unsupported(
                "the server is part of a cluster: use redis+cluster://",
            ));
        }
        node.check(need, self.aof_patience())?;
        Ok(Route::Direct(Box::new(node)))
    }

    /// Checks the settings of each master of a cluster that can be reached, and says whether all can.
    pub fn check_masters(&self, need: Need) -> RedisResult<bool> {
        let (masters, mut has_reached_all) = (lock(&self.masters).clone(), true);
        for master in &masters {
            match self.node(master, &self.address.login) {
                Ok(mut node) => node.check(need, self.aof_patience())?,
                Err(_) => has_reached_all = false,
            }
        }
        Ok(has_reached_all)
    }

    pub fn any_master(&self) -> RedisResult<Node> {
        first_ok(self.hosts().iter().map(|host| match &self.address.topology {
            Topology::Sentinel { service, login } => {
                self.master_by_sentinel(self.node(host, login)?, service)
            }
            _ => self.node(host, &self.address.login),
        }))
    }

    /// The crate's own look-up has no timeout, so one frozen Sentinel would stop it for good.
    fn master_by_sentinel(&self, mut sentinel: Node, service: &str) -> RedisResult<Node> {
        let ask = |question| redis::cmd("SENTINEL").arg(question).arg(service).clone();
        let master: Option<(String, u16)> = ask("GET-MASTER-ADDR-BY-NAME").query(&mut sentinel)?;
        let (host, port) =
            master.ok_or_else(|| failure::unavailable("Sentinel knows no service of that name"))?;
        let replicas: Vec<HashMap<String, String>> = ask("REPLICAS").query(&mut sentinel)?;

        let mut master = self.node(&self.address.host(host, port), &self.address.login)?;
        if self.relaxed {
            master.safety()?;
        } else {
            master.expect_replicas(replicas.iter().filter_map(Monitored::unless_down).collect())?;
        }
        Ok(master)
    }

    fn cluster(&self) -> RedisResult<Route> {
        let seeds = self
            .hosts()
            .iter()
            .map(|host| self.address.info(host, &self.address.login))
            .collect::<RedisResult<Vec<_>>>()?;
        // A few quick tries follow redirections. Longer outages are retried above, by deadline.
        let builder = ClusterClient::builder(seeds).retries(4).min_retry_wait(2).max_retry_wait(20);
        let builder =
            builder.connection_timeout(self.connect_timeout()).response_timeout(self.timeout);
        let builder =
            self.address.tls.iter().fold(builder, |builder, tls| builder.certs(tls.clone()));
        let mut connection = builder
            .tcp_settings(address::tcp_settings())
            .build()?
            .get_generic_connection::<Node>()?;
        connection.set_write_timeout(Some(self.timeout))?;

        let masters = self.find_masters(&mut connection)?;
        Ok(Route::Cluster { connection: Box::new(connection), masters })
    }

    pub fn find_masters_again(&self, route: &mut Route) -> RedisResult<()> {
        if let Route::Cluster { connection, masters } = route {
            *masters = self.find_masters(connection)?;
        }
        Ok(())
    }

    fn find_masters(&self, cluster: &mut ClusterConnection<Node>) -> RedisResult<Vec<Endpoint>> {
        let (masters, ranges) = slots::masters(&slots::command().query::<Vec<_>>(cluster)?)?;
        *lock(&self.masters) =
            masters.iter().map(|(host, port)| self.address.host(host.clone(), *port)).collect();
        *lock(&self.ranges) = ranges;
        Ok(masters)
    }

    /// The index of the master that had the queue when last seen, if this is a cluster.
    pub fn master_of(&self, queue: &QueueName) -> Option<usize> {
        let is_cluster = matches!(self.address.topology, Topology::Cluster);
        is_cluster.then(|| lock(&self.ranges).master_of(&keys::escaped(queue))).flatten()
    }

    fn hosts(&self) -> Vec<ConnectionAddr> {
        let discovered = lock(&self.masters)
            .clone()
            .into_iter()
            .filter(|host| !self.address.hosts.contains(host));
        self.address.hosts.iter().cloned().chain(discovered).collect()
    }

    fn node(&self, host: &ConnectionAddr, login: &RedisConnectionInfo) -> RedisResult<Node> {
        Node::connect(self.address.info(host, login)?, Some(self.connect_timeout()))
    }

    fn aof_patience(&self) -> Duration {
        AOF_PATIENCE.min(self.timeout / 8)
    }

    /// Where there are other hosts, it leaves time to try them.
    fn connect_timeout(&self) -> Duration {
        let share = if matches!(self.address.topology, Topology::Single) { 1 } else { 8 };
        (self.timeout / share).clamp(Duration::from_millis(1), Duration::from_secs(5))
    }
}

impl Route {
    pub fn connection(&mut self) -> &mut dyn ConnectionLike {
        match self {
            Self::Direct(node) => &mut **node,
            Self::Cluster { connection, .. } => &mut **connection,
        }
    }

    pub fn masters(&self) -> usize {
        match self {
            Self::Direct(_) => 1,
            Self::Cluster { masters, .. } => masters.len(),
        }
    }

    pub fn ask_master(&mut self, index: usize, command: &Cmd) -> RedisResult<Value> {
        match self {
            Self::Direct(node) => command.query(&mut **node),
            Self::Cluster { connection, masters } => {
                let (host, port) = masters[index].clone();
                connection.route_command(
                    command,
                    RoutingInfo::SingleNode(SingleNodeRoutingInfo::ByAddress { host, port }),
                )
            }
        }
    }
}

/// The first success, or else the last failure.
fn first_ok<T>(tries: impl Iterator<Item = RedisResult<T>>) -> RedisResult<T> {
    let mut last = Err(failure::unavailable("the URL names no host"));
    for result in tries {
        last = result;
        if last.is_ok() {
            break;
        }
    }
    last
}
