// Takes the place of rocprim_timed.hip in test builds. A weak symbol would not do, as the linker
// then leaves its object in the archive.
#include "peer.h"

extern "C" PeerFunction PEER(timed)(const char*) { return nullptr; }
