//! The numbers to which the original engine gives a meaning.

/// What a task does.
pub(super) mod action {
    pub(crate) const GARRISON: i16 = 3;
    pub(crate) const GATHER: i16 = 5;
    pub(crate) const WANDER: i16 = 6;
    pub(crate) const FLY: i16 = 10;
    pub(crate) const PREY: i16 = 11;
    pub(crate) const BUILD: i16 = 101;
    pub(crate) const CONVERT: i16 = 104;
    pub(crate) const HEAL: i16 = 105;
    pub(crate) const REPAIR: i16 = 106;
    pub(crate) const BE_HERDED: i16 = 107;
    pub(crate) const KILL_AND_GATHER: i16 = 110;
    pub(crate) const TRADE: i16 = 111;
    pub(crate) const COUNT_DOWN: i16 = 120;
    pub(crate) const PICK_UP: i16 = 132;
    pub(crate) const DELIVER_RELIC: i16 = 136;
    /// Attacking, unloading, guarding, growing food, retreating, deselecting, unpacking: these
    /// follow from abilities that the unit's other fields give it.
    pub(crate) const IMPLIED: &[i16] = &[GARRISON, 7, 12, 13, 21, 109, 121, 125];
    /// Looting, trading off the map and kidnapping, which no game mode uses.
    pub(crate) const UNUSED: &[i16] = &[122, 131, 135];
}

/// Unit classes.
pub(super) mod class {
    pub(crate) const BUILDING: u16 = 3;
    pub(crate) const PREY: u16 = 9;
    pub(crate) const TREE: u16 = 15;
    pub(crate) const TRADE_CART: u16 = 19;
    pub(crate) const TRANSPORT: u16 = 20;
    pub(crate) const WALL: u16 = 27;
    pub(crate) const CLIFF: u16 = 34;
    pub(crate) const PETARD: u16 = 35;
    pub(crate) const GATE: u16 = 39;
    pub(crate) const RELIC: u16 = 42;
    pub(crate) const MONK_WITH_RELIC: u16 = 43;
    pub(crate) const FARM: u16 = 49;
    pub(crate) const TOWER: u16 = 52;
    pub(crate) const TREBUCHETS: &[u16] = &[51, 54];
    /// The blocks of a formation, front to back. Warships go by their line instead.
    pub(crate) const BLOCKS: [&[u16]; 4] = [
        &[12, 47, 57],
        &[6, 45, 46, 50, 56],
        &[0, 23, 36, 44, 55],
        &[2, 13, 18, TRADE_CART, TRANSPORT, PETARD, MONK_WITH_RELIC, 51, 53, 59],
    ];
    pub(crate) const WARSHIP: u16 = 22;
    /// Walls, gates and farms, which no monk can convert.
    pub(crate) const UNCONVERTIBLE: &[u16] = &[WALL, GATE, FARM];
}

/// Player resources, most of which are rules and no stock.
pub(super) mod resource {
    use crate::dat::ResourceId;

    pub(crate) const STOCKS: [ResourceId; 4] =
        [ResourceId(0), ResourceId(1), ResourceId(2), ResourceId(3)];
    pub(crate) const GOLD: ResourceId = ResourceId(3);
    pub(crate) const ROOM: ResourceId = ResourceId(4);
    pub(crate) const AGE: ResourceId = ResourceId(6);
    pub(crate) const CORPSE_TIMER: ResourceId = ResourceId(12);
    pub(crate) const FAITH_RECHARGE: ResourceId = ResourceId(35);
    pub(crate) const FARM_FOOD: ResourceId = ResourceId(36);
    pub(crate) const TRIBUTE_FEE: ResourceId = ResourceId(46);
    pub(crate) const MARKET_FEE: ResourceId = ResourceId(78);
    pub(crate) const STARTING_VILLAGERS: ResourceId = ResourceId(84);
    pub(crate) const FISH_TRAP_FOOD: ResourceId = ResourceId(88);
    pub(crate) const BERSERK_INTERVAL: ResourceId = ResourceId(96);
    pub(crate) const SEES_ENEMIES: ResourceId = ResourceId(183);
    pub(crate) const RELIC_INCOME: ResourceId = ResourceId(191);
    /// The least and most rounds, and the chance, of converting a building.
    pub(crate) const BUILDING_CONVERSION: [ResourceId; 3] =
        [ResourceId(180), ResourceId(181), ResourceId(182)];
}

/// The units that the original treats specially by id. Their upgrades are treated the same.
pub(super) mod unit {
    use crate::dat::UnitId;

    pub(crate) const RAM: UnitId = UnitId(35);
    pub(crate) const BOAR: UnitId = UnitId(48);
    pub(crate) const CASTLE: UnitId = UnitId(82);
    pub(crate) const VILLAGER: UnitId = UnitId(83);
    pub(crate) const MARKET: UnitId = UnitId(84);
    pub(crate) const TOWN_CENTER: UnitId = UnitId(109);
    pub(crate) const BOMBARD_TOWER: UnitId = UnitId(236);
    pub(crate) const DEMOLITION_SHIP: UnitId = UnitId(527);
    pub(crate) const BERSERK: UnitId = UnitId(692);
    /// Demolition ships, fire ships and cannon galleons, with their blocks of a formation. Other
    /// warships go in the third.
    pub(crate) const FLEET_BLOCKS: [(UnitId, usize); 3] =
        [(DEMOLITION_SHIP, 1), (UnitId(529), 2), (UnitId(420), 4)];
    /// The Town Center, Castle, Monastery and Wonder.
    pub(crate) const UNCONVERTIBLE: [UnitId; 4] = [TOWN_CENTER, CASTLE, UnitId(104), UnitId(276)];
}

/// The terrains that a farm goes through besides the one that the dat gives it.
pub(super) mod terrain {
    use crate::dat::TerrainId;

    pub(crate) const NEW_FARM: [TerrainId; 3] = [TerrainId(29), TerrainId(30), TerrainId(31)];
    pub(crate) const DEAD_FARM: TerrainId = TerrainId(8);
}

/// The codes of effect commands.
pub(super) mod code {
    pub(crate) const SET: u8 = 0;
    pub(crate) const RESOURCE: u8 = 1;
    pub(crate) const ENABLE: u8 = 2;
    pub(crate) const UPGRADE: u8 = 3;
    pub(crate) const ADD: u8 = 4;
    pub(crate) const MULTIPLY: u8 = 5;
    pub(crate) const MULTIPLY_RESOURCE: u8 = 6;
    pub(crate) const TECH_COST: u8 = 101;
    pub(crate) const DISABLE_TECH: u8 = 102;
    pub(crate) const TECH_TIME: u8 = 103;
    pub(crate) const NOTHING: u8 = 255;
}
