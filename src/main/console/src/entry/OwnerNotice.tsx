import { Alert } from "@mantine/core";

/** An entry has one owner, so a grant of `own` takes it from whoever has it. */
export function OwnerNotice({
  id,
  grants,
}: {
  id: string;
  grants?: { on: string; subject: string; privilege: string }[];
}) {
  const owner = grants?.find(({ on, privilege }) => on === id && privilege === "own");
  return (
    owner && (
      <Alert className="owner-notice" color="yellow">
        {owner.subject} owns this now, and will lose that.
      </Alert>
    )
  );
}
