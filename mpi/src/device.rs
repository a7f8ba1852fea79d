//! Shares out a node's GPUs.

use hipprim::Device;
use mpi::traits::Communicator;

use crate::error::Result;
use crate::team::Team;

/// A GPU of its own for each rank of a node, of the kind that [`Device::preferred`] picks. Every rank
/// must call it.
///
/// A rank that sees only one such device takes it, as its launcher may have hidden the others.
/// Otherwise it is an error for a node to have more ranks than GPUs. Where a card is split into several
/// devices, as an MI300X is in CPX mode, each card gets a rank before any gets a second.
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
    let (gpus, devices) = (devices.len(), card_by_card(devices, Device::pci_address));
    team.agree(devices.get(if gpus == 1 { 0 } else { place }).cloned().ok_or_else(|| {
        format!(
            "its node has {ranks} ranks but {gpus} GPUs; start a rank for each GPU, or share them with `Device::rocm`"
        )
    }))
}

/// Each card's first device, then each one's second, and so on.
fn card_by_card<T, Card: PartialEq>(devices: Vec<T>, card_of: impl Fn(&T) -> Card) -> Vec<T> {
    let cards = Vec::from_iter(devices.iter().map(card_of));
    let mut numbered = Vec::from_iter(devices.into_iter().enumerate());
    numbered
        .sort_by_key(|&(own, _)| cards[..own].iter().filter(|&card| *card == cards[own]).count());
    numbered.into_iter().map(|(_, device)| device).collect()
}

#[test]
fn each_card_gets_a_rank_before_any_gets_a_second() {
    assert_eq!(card_by_card(vec![0, 1, 2], |&device| device), [0, 1, 2]);
    assert_eq!(
        card_by_card(vec![10, 11, 12, 20, 21, 30], |device| device / 10),
        [10, 20, 30, 11, 21, 12]
    );
}
