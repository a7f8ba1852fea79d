struct Ticket {
    u32 flight;
    u16 row;
    u16 needs_help;
};

// By flight; within one, those who need help, then the rows furthest from the door.
struct BoardingOrder {
    u16 door_row;

    HIPPRIM_FN int walk(Ticket ticket) const {
        return ticket.row > door_row ? ticket.row - door_row : door_row - ticket.row;
    }

    HIPPRIM_FN bool operator()(Ticket a, Ticket b) const {
        if (a.flight != b.flight) return a.flight < b.flight;
        if (a.needs_help != b.needs_help) return a.needs_help > b.needs_help;
        return walk(a) > walk(b);
    }
};
