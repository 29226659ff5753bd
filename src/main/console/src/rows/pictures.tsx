import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { blobBytes } from "../api/protocols";
import type { Row } from "../api/types";
import { bytes } from "../format";
import type { Table } from "../table/table";

const LARGEST_SHOWN = 8 << 20;
const HEAD = 12;

// SVG is left out, since it is a document that can hold scripts.
const SIGNATURES = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF.{4}WEBP/s,
  "image/avif": /^.{4}ftypavif/s,
};

/** The kind of image that starts with these bytes, each given as one character. */
export function imageType(head: string): string | undefined {
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(head))?.[0];
}

export function Picture({ source, whole }: { source: string; whole: boolean }) {
  return <img className="picture" data-whole={whole} src={source} alt="Image" />;
}

interface Props {
  table: Table;
  version?: number;
  column: string;
  row: Row;
  whole: boolean;
}

/** A blob: as a picture if its first bytes say so, and else by its size. */
export function BlobValue({ table: { entry, branch }, version, column, row, whole }: Props) {
  const size = Number((row[column] as { size: unknown }).size);
  const { data: image, error } = useQuery({
    queryKey: ["blob", entry.uuid, branch, version, column, row._rowid],
    async queryFn() {
      const read = (length: number) => blobBytes(entry, column, String(row._rowid), length, { version, branch });
      const type = imageType(String.fromCharCode(...new Uint8Array(await (await read(HEAD)).arrayBuffer())));
      return type ? new Blob([await read(size)], { type }) : null;
    },
    enabled: size >= HEAD && size <= LARGEST_SHOWN,
    staleTime: "static",
    gcTime: 0,
  });
  const [source, setSource] = useState<string>();
  useEffect(() => {
    if (!image) return;
    const url = URL.createObjectURL(image);
    setSource(url);
    return () => {
      setSource(undefined);
      URL.revokeObjectURL(url);
    };
  }, [image]);
  if (source) return <Picture source={source} whole={whole} />;
  return (
    <Text span inherit className="value" c={error ? "red" : "dimmed"}>
      {error?.message ?? `Blob of ${bytes(size)}`}
    </Text>
  );
}
