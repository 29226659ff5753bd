import { Button, Center, Table } from "@mantine/core";
import type { ReactNode } from "react";
import type { Pages } from "../api/hooks";
import { Loaded } from "./states";

export interface Field<T> {
  title: ReactNode;
  show: (item: T) => ReactNode;
  right?: boolean;
  width?: number;
}

interface Props<T> {
  fields: (Field<T> | false)[];
  empty?: ReactNode;
  /** Tells items apart, so that a row's open dialog stays with its item when the list changes. */
  identify?: (item: T) => string | number;
}

export function List<T>({ items, fields, empty, identify }: Props<T> & { items: T[] }) {
  if (items.length === 0) return empty;
  const shown = fields.filter((field) => field !== false);
  return (
    <div className="list">
      <Table highlightOnHover horizontalSpacing="md" verticalSpacing={8}>
        <Table.Thead>
          <Table.Tr>
            {shown.map((field, column) => (
              <Table.Th key={column} w={field.width} ta={field.right ? "right" : undefined}>
                {field.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {items.map((item, row) => (
            <Table.Tr key={identify?.(item) ?? row}>
              {shown.map((field, column) => (
                <Table.Td key={column} ta={field.right ? "right" : undefined}>
                  {field.show(item)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

export function PagedList<T>({ pages, ...rest }: Props<T> & { pages: Pages<T> }) {
  return (
    <Loaded query={pages}>
      {(items) => (
        <>
          <List items={items} {...rest} />
          {pages.hasNextPage && (
            <Center p="sm">
              <Button
                variant="default"
                size="xs"
                loading={pages.isFetchingNextPage}
                onClick={() => pages.fetchNextPage()}
              >
                Show more
              </Button>
            </Center>
          )}
        </>
      )}
    </Loaded>
  );
}

export function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <div className="list">
      <Table horizontalSpacing="md" verticalSpacing={8} layout="fixed">
        <Table.Tbody>
          {facts
            .filter(([, value]) => value !== undefined)
            .map(([name, value], row) => (
              <Table.Tr key={row} style={{ overflowWrap: "anywhere" }}>
                <Table.Th scope="row" w="30%" style={{ whiteSpace: "normal" }}>
                  {name}
                </Table.Th>
                <Table.Td>{value}</Table.Td>
              </Table.Tr>
            ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
