//! OpenCL pipes.

use super::prelude::*;
use crate::spirv::AccessQualifier as Access;

const READ: Want = kind(Op::TypePipe).and(|s, word| access(s, word, &[Access::ReadOnly]));
const WRITE: Want = kind(Op::TypePipe).and(|s, word| access(s, word, &[Access::WriteOnly]));
const EITHER: Want = kind(Op::TypePipe).and(|s, word| access(s, word, &[Access::ReadOnly, Access::WriteOnly]));
const RESERVATION: Want = kind(Op::TypeReserveId);
const PACKET: Want =
    of(Class::POINTER).and(|s, word| s.expect_storage(word, &[StorageClass::Generic], Rule::PointerStorage));
const N: Want = of(INT32);

pub const TABLE: Table = table! { Op:
    ReadPipe => gives(N, &[READ, PACKET, N, N]),
    WritePipe => gives(N, &[WRITE, PACKET, N, N]),
    ReservedReadPipe => gives(N, &[READ, RESERVATION, N, PACKET, N, N]),
    ReservedWritePipe => gives(N, &[WRITE, RESERVATION, N, PACKET, N, N]),
    ReserveReadPipePackets => gives(RESERVATION, &[READ, N, N, N]),
    ReserveWritePipePackets => gives(RESERVATION, &[WRITE, N, N, N]),
    CommitReadPipe => needs(&[READ, RESERVATION, N, N]),
    CommitWritePipe => needs(&[WRITE, RESERVATION, N, N]),
    GroupReserveReadPipePackets => gives(RESERVATION, &[ANY, READ, N, N, N]),
    GroupReserveWritePipePackets => gives(RESERVATION, &[ANY, WRITE, N, N, N]),
    GroupCommitReadPipe => needs(&[ANY, READ, RESERVATION, N, N]),
    GroupCommitWritePipe => needs(&[ANY, WRITE, RESERVATION, N, N]),
    IsValidReserveId => gives(of(BOOL), &[RESERVATION]),
    GetNumPipePackets | GetMaxPipePackets => gives(N, &[EITHER, N, N]),
    CreatePipeFromPipeStorage => gives(kind(Op::TypePipe), &[]),
};

fn access(s: &Site, word: usize, allowed: &[Access]) -> Check {
    let stated = Access(s.cx.module.def(s.type_id(word)).word(2));
    if allowed.contains(&stated) { Ok(()) } else { s.mismatch(word, format_args!("be a {} pipe", one_of(allowed))) }
}
