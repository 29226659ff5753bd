import { ActionIcon, Button, Menu, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import {
  Activity,
  CircleUser,
  Database,
  Gauge,
  LogOut,
  Moon,
  Package,
  ScrollText,
  SquareTerminal,
  Sun,
  Trash2,
  Users,
  Webhook,
} from "lucide-react";
import { lazy, Suspense } from "react";
import { useEvents } from "./api/events";
import { ROOT } from "./api/names";
import { signOut } from "./api/session";
import type { Me } from "./api/types";
import { EntryPage } from "./entry/EntryPage";
import logo from "./logo.svg";
import { AccessPage } from "./pages/AccessPage";
import { AuditPage } from "./pages/AuditPage";
import { DroppedPage } from "./pages/DroppedPage";
import { HoldNotice } from "./pages/HoldNotice";
import { JobsPage } from "./pages/JobsPage";
import { ReleasesPage } from "./pages/ReleasesPage";
import { SinksPage } from "./pages/SinksPage";
import { href, useRoute } from "./route";
import { Tree } from "./tree/Tree";
import { Boundary } from "./ui/Boundary";
import { QueriesPage } from "./usage/Queries";

// The editor is large, so it is fetched only for its page.
const SqlPage = lazy(() => import("./sql/SqlPage"));

const PAGES = [
  { page: undefined, label: "Catalog", Icon: Database },
  { page: "sql", label: "SQL", Icon: SquareTerminal, Page: SqlPage },
  { page: "releases", label: "Releases", Icon: Package, Page: ReleasesPage },
  { page: "jobs", label: "Jobs", Icon: Activity, Page: JobsPage },
  { page: "dropped", label: "Dropped", Icon: Trash2, Page: DroppedPage },
  { page: "queries", label: "Queries", Icon: Gauge, Page: QueriesPage, forAdministrators: true },
  { page: "access", label: "Access", Icon: Users, Page: AccessPage, forAdministrators: true },
  { page: "sinks", label: "Sinks", Icon: Webhook, Page: SinksPage, forAdministrators: true },
  { page: "audit", label: "Audit", Icon: ScrollText, Page: AuditPage, forAdministrators: true },
];

export function Shell({ me }: { me: Me }) {
  const route = useRoute();
  useEvents();
  // Mantine would stop transitions with a style element, which the content security policy refuses.
  const { toggleColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const dark = useComputedColorScheme() === "dark";
  const Page = PAGES.find(({ page }) => page === route.page)?.Page;
  const entry = route.entry ?? ROOT;
  return (
    <div className="shell">
      <header>
        <a className="brand" href="#">
          <img src={logo} alt="" width={28} /> Monodon
        </a>
        <nav aria-label="Pages">
          {PAGES.filter(({ forAdministrators }) => me.administrator || !forAdministrators).map(
            ({ page, label, Icon }) => (
              <Button
                key={label}
                component="a"
                href={href({ page })}
                aria-current={page === route.page ? "page" : undefined}
                variant={page === route.page ? "light" : "subtle"}
                color={page === route.page ? undefined : "gray"}
                leftSection={<Icon />}
                h={32}
                px="sm"
                mr={4}
                fw={500}
              >
                {label}
              </Button>
            ),
          )}
        </nav>
        <ActionIcon
          ml="auto"
          size="lg"
          aria-label={dark ? "Use light colours" : "Use dark colours"}
          onClick={toggleColorScheme}
        >
          {dark ? <Sun /> : <Moon />}
        </ActionIcon>
        <Menu position="bottom-end">
          <Menu.Target>
            <Button variant="subtle" color="gray" px="sm" fw={500} maw={260} leftSection={<CircleUser />}>
              {me.name}
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {me.subjects.map((subject) => (
              <Menu.Label key={subject}>{subject}</Menu.Label>
            ))}
            <Menu.Item leftSection={<LogOut />} onClick={signOut}>
              Sign out
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </header>
      <Tree selected={Page ? undefined : entry} />
      <main key={route.page ?? entry}>
        {me.administrator && <HoldNotice />}
        <Boundary>
          <Suspense>{Page ? <Page me={me} /> : <EntryPage id={entry} />}</Suspense>
        </Boundary>
      </main>
    </div>
  );
}
