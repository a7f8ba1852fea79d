//! Shares out a node's GPUs.

use hipprim::Device;
use mpi::traits::Communicator;

use crate::error::Result;
use crate::team::Team;

/// A GPU of its own for each rank of a node, of the kind that [`Device::preferred`] picks. Every rank
/// must call it.
///
/// A rank that sees only one such device takes it, as its launcher may have hidden the others.
/// Otherwise it is an error for a node to have more ranks than GPUs.
pub fn device_for_rank(world: &impl Communicator) -> Result<Device> {
    Team::run(world, "`device_for_rank`", 0, choose)
}

fn choose(team: &Team) -> Result<Device> {
    let node = team.agree(team.ranks.on_node())?;
    let (place, ranks) = (node.own, node.size);
    team.agree(node.free())?;
    let (preferred, mut devices) =
        team.agree(Device::preferred().and_then(|preferred| Ok((preferred, Device::all()?))))?;
    // That leaves out an integrated GPU, and the host.
    devices.retain(|device| device.arch() == preferred.arch());
    let gpus = devices.len();
    team.agree(devices.get(if gpus == 1 { 0 } else { place }).cloned().ok_or_else(|| {
        format!(
            "its node has {ranks} ranks but {gpus} GPUs; start a rank for each GPU, or share them with `Device::rocm`"
        )
    }))
}
