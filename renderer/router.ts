import { createRouter, createWebHashHistory } from 'vue-router';
import HistoryScreen from './history/HistoryScreen.vue';
import JobChoice from './launch/JobChoice.vue';
import LaunchScreen from './launch/LaunchScreen.vue';
import LibraryScreen from './library/LibraryScreen.vue';
import RunChoice from './run/RunChoice.vue';
import RunScreen from './run/RunScreen.vue';
import WizardScreen from './wizard/WizardScreen.vue';

export function createAppRouter() {
  return createRouter({
    history: createWebHashHistory(),
    routes: [
      { path: '/library/:name?', component: LibraryScreen, props: true },
      { path: '/new', component: WizardScreen },
      { path: '/launch', component: JobChoice },
      {
        path: '/launch/:job',
        component: LaunchScreen,
        props: ({ params, query }) => ({ job: params.job, like: Number(query.like) || undefined }),
        meta: { fresh: true },
      },
      { path: '/run', component: RunChoice },
      {
        path: '/run/:id(\\d+)',
        component: RunScreen,
        props: ({ params, query }) => ({ executionId: Number(params.id), firstStep: query.step }),
        meta: { fresh: true },
      },
      { path: '/history', component: HistoryScreen },
      { path: '/:unknown(.*)*', redirect: () => ({ path: '/library' }) },
    ],
  });
}
