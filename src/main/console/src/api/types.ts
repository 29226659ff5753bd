import type * as Access from "../../generated/admin-access";
import type * as Browse from "../../generated/admin-browse";
import type * as Changes from "../../generated/admin-changes";
import type * as Derived from "../../generated/admin-derived";
import type * as Events from "../../generated/admin-events";
import type * as Files from "../../generated/admin-import";
import type * as Maintenance from "../../generated/admin-maintenance";
import type * as Releases from "../../generated/admin-releases";
import type * as Search from "../../generated/admin-search";
import type * as Sql from "../../generated/admin-sql";
import type * as Costs from "../../generated/admin-usage";
import type * as Admin from "../../generated/admin";
import type * as Lance from "../../generated/lance";

export type Paths = Access.paths &
  Admin.paths &
  Browse.paths &
  Changes.paths &
  Costs.paths &
  Derived.paths &
  Events.paths &
  Files.paths &
  Lance.paths &
  Releases.paths &
  Maintenance.paths &
  Search.paths &
  Sql.paths;

type Schemas = Access.components["schemas"] &
  Admin.components["schemas"] &
  Browse.components["schemas"] &
  Maintenance.components["schemas"];

export type Column = Schemas["Column"];
export type Entry = Schemas["Entry"];
export type Item = Schemas["Items"]["items"][number];
export type Job = Schemas["Job"];
export type Kind = Schemas["Kind"];
export type Me = Schemas["Me"];
export type Outcome = Schemas["Outcome"];
export type Overview = Schemas["Overview"];
export type Policy = Schemas["Policy"];
export type Privilege = Schemas["Privilege"];
export type Provider = NonNullable<Schemas["SignIn"]["oidc"]>;
export type Rule = Schemas["Rule"];
export type Step = Schemas["Step"];
export type Version = Schemas["History"]["items"][number];
export type CatalogEvent = Events.components["schemas"]["Event"];
export type Sink = Events.components["schemas"]["Sink"];
export type Imported = Files.components["schemas"]["Imported"];
export type Diff = Changes.components["schemas"]["Diff"];
export type MergeResult = Changes.components["schemas"]["MergeResult"];
export type Link = Derived.components["schemas"]["Link"];
export type Limits = Costs.components["schemas"]["Limits"];
export type LoggedQuery = Costs.components["schemas"]["LoggedQuery"];
export type Usage = Costs.components["schemas"]["Usage"];
export type Release = Releases.components["schemas"]["Release"];
export type SearchBody = Search.components["schemas"]["Search"];

export type SearchPage = Search.components["schemas"]["Page"];

export type SqlResult = Sql.components["schemas"]["Result"];

export type Row = Record<string, unknown>;

export interface Rows {
  columns: { name: string; type: string }[];
  rows: Row[];
  version?: number;
}
